#include "core/model/outcome.hpp"

#include <algorithm>
#include <map>
#include <tuple>

namespace fixwright {

std::vector<std::vector<const Outcome*>> Summary::by_reason(bool (Outcome::*kind)() const) const {
  std::vector<std::vector<const Outcome*>> groups;
  using Reason = std::tuple<std::string_view, std::string_view, Hint::Kind, std::string_view>;
  std::map<Reason, std::size_t> group_of;
  for (const auto& outcome : outcomes) {
    if (!(outcome.*kind)()) continue;
    const auto& refusal = *outcome.refusal;
    const Reason reason{refusal.cause, refusal.excerpt, refusal.next.kind, refusal.next.subject};
    const auto group = group_of.try_emplace(reason, groups.size()).first->second;
    groups.resize(group_of.size());
    groups[group].push_back(&outcome);
  }
  return groups;
}

void Summary::append(Summary later) {
  if (outcomes.empty()) {
    outcomes = std::move(later.outcomes);
  } else {
    std::ranges::move(later.outcomes, std::back_inserter(outcomes));
  }
  std::ranges::move(later.commits, std::back_inserter(commits));
  fixer_calls += later.fixer_calls;
  dry_run = later.dry_run;
}

}  // namespace fixwright
