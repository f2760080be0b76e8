#include "core/text/function_bounds.hpp"

#include "core/base/strings.hpp"
#include "core/text/enclosing_function.hpp"

namespace fixwright {

std::string_view FunctionBounds::Side::text() const {
  return {lines.front().data(), lines.back().data() + lines.back().size()};
}

std::string_view FunctionBounds::Side::function_at(std::size_t line) const {
  // A comment above a function would seem to belong to the function before it.
  if (is_blank_or_comment(trim(lines[line]))) return {};
  return enclosing_function(text(), static_cast<std::size_t>(lines[line].data() - lines.front().data())).name;
}

std::size_t FunctionBounds::Side::mentions_of(std::string_view name) const {
  if (mentions.empty()) {
    for (const auto word : code_words(text())) ++mentions[word];
  }
  return mentions[name];
}

bool FunctionBounds::are_in_one_function(Match pair) const {
  const auto old_name = before_.function_at(pair.before);
  if (old_name.empty()) return true;
  const auto new_name = after_.function_at(pair.after);
  if (new_name.empty() || old_name == new_name) return true;
  // A rename takes the old name out of the text and brings the new one in.
  return after_.mentions_of(old_name) < before_.mentions_of(old_name) &&
         after_.mentions_of(new_name) > before_.mentions_of(new_name);
}

void FunctionBounds::drop_crossing(std::vector<Match>& matches) const {
  std::vector<Match> kept;
  // Once a line of code is in one function in both texts, so are the equal lines that follow it without a gap.
  bool follows_such_a_line = false;
  for (std::size_t i = 0; i < matches.size(); ++i) {
    const auto match = matches[i];
    if (i > 0 && !are_adjacent(matches[i - 1], match)) follows_such_a_line = false;
    if (!follows_such_a_line && !are_in_one_function(match)) continue;
    kept.push_back(match);
    follows_such_a_line = follows_such_a_line || !is_blank_or_comment(trim(before_.lines[match.before]));
  }
  matches = std::move(kept);
}

}  // namespace fixwright
