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

const FindingFiles& Finding::about_or_empty() const {
  static const FindingFiles empty;
  return about ? *about : empty;
}

void Finding::set_dependencies(Strings ids) {
  if (ids == dependencies()) return;
  auto changed = std::make_shared<Review>(review_or_empty());
  changed->dependencies = std::move(ids);
  review = std::move(changed);
}

std::string Finding::scope() const {
  constexpr std::size_t max_rule_size = 24;
  if (review && !review->feature.empty()) return review->feature;
  if (has_own_id || rule.empty()) return id;
  const auto& name = rule.str();
  const auto last = name.find_last_of("./:", name.size() - 2);
  return name.size() > max_rule_size && last != std::string::npos ? name.substr(last + 1) : name;
}

const Findings& no_findings() {
  static const Findings none;
  return none;
}

bool Finding::path_rules_out_fixer() const {
  const auto& problem = path_problem();
  return problem && (problem->code == Code::unsafe_path || problem->next.asks_which_file());
}

}  // namespace fixwright
