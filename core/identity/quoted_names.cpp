#include "core/identity/quoted_names.hpp"

#include <array>

#include "core/base/characters.hpp"
#include "core/text/enclosing_function.hpp"

namespace fixwright {

void add_names(std::string_view code, std::set<std::string>& names) {
  for (const auto word : code_words(code)) names.emplace(word);
}

std::set<std::string> quoted_names(std::string_view message) {
  constexpr auto quotes = std::to_array<std::pair<std::string_view, std::string_view>>(
      {{"`", "`"}, {"'", "'"}, {"\"", "\""}, {"‘", "’"}, {"“", "”"}});
  std::set<std::string> names;
  for (const auto& [opening, closing] : quotes) {
    for (auto at = message.find(opening); at != std::string_view::npos; at = message.find(opening, at)) {
      // Some languages put no space before a quotation mark, so only a Latin letter makes it an apostrophe.
      const bool is_apostrophe = opening == "'" && at > 0 && (is_lower(message[at - 1]) || is_upper(message[at - 1]));
      at += opening.size();
      const auto end = message.find(closing, at);
      if (is_apostrophe || end == std::string_view::npos) continue;
      add_names(message.substr(at, end - at), names);
      at = end + closing.size();
    }
  }
  return names;
}

}  // namespace fixwright
