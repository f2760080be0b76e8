#include "core/model/outcome.hpp"

#include <unordered_map>

namespace fixwright {

std::vector<std::vector<const Outcome*>> Summary::by_reason(bool (Outcome::*kind)() const) const {
  std::vector<std::vector<const Outcome*>> groups;
  std::unordered_map<std::string_view, std::size_t> group_of;
  for (const auto& outcome : outcomes) {
    if (!(outcome.*kind)()) continue;
    const auto group = group_of.try_emplace(outcome.refusal.value().reason, groups.size()).first->second;
    groups.resize(group_of.size());
    groups[group].push_back(&outcome);
  }
  return groups;
}

}  // namespace fixwright
