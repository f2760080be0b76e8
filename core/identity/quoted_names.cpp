#include "core/identity/quoted_names.hpp"

#include <algorithm>
#include <array>

#include "core/base/characters.hpp"

namespace fixwright {
namespace {

bool is_name_byte(char c) {
  constexpr unsigned first_non_ascii = 0x80;
  return is_lower(c) || is_upper(c) || is_digit(c) || c == '_' || static_cast<unsigned char>(c) >= first_non_ascii;
}

}  // namespace

void add_names(std::string_view code, std::set<std::string>& names) {
  for (auto rest = code; !rest.empty();) {
    const auto size = static_cast<std::size_t>(std::ranges::find_if_not(rest, is_name_byte) - rest.begin());
    if (size > 0) names.emplace(rest.substr(0, size));
    rest.remove_prefix(std::max<std::size_t>(size, 1));
  }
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
