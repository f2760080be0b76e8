#include "core/model/outcome.hpp"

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

}  // namespace fixwright
