#include "core/model/finding.hpp"

#include <algorithm>

#include "core/base/unicode.hpp"

namespace fixwright {

std::string Option::heading() const {
  return letter + (": " + label) + (complexity.empty() ? "" : " [" + complexity + "]");
}

std::string Place::where(std::size_t current_line) const {
  return one_line(path) + (current_line == 0 ? "" : ':' + std::to_string(current_line));
}

const Option* Finding::option(char letter) const {
  const auto found = std::ranges::find(options, letter, &Option::letter);
  return found == options.end() ? nullptr : &*found;
}

bool Finding::needs_base() const {
  return std::ranges::any_of(options,
                             [](const Option& each) { return each.problem && each.problem->next.is_about_base(); });
}

const Review& Finding::review_or_empty() const {
  static const Review empty;
  return review ? *review : empty;
}

std::string Finding::scope() const {
  constexpr std::size_t max_rule_size = 24;
  if (review && !review->feature.empty()) return review->feature;
  if (has_own_id || rule.empty()) return id;
  const auto last = rule.find_last_of("./:", rule.size() - 2);
  return rule.size() > max_rule_size && last != std::string::npos ? rule.substr(last + 1) : rule;
}

}  // namespace fixwright
