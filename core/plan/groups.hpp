#pragma once

#include <vector>

#include "core/model/finding.hpp"
#include "core/model/plan.hpp"

namespace fixwright {

/// Findings by primary file, with files that depend on one another merged. Each group is in dependency order, and
/// the most severe group is first. Only `members` take part; `slots` gives their dependencies.
/// Findings in or behind a cycle go last in their group, and are added to `cyclic`.
std::vector<Group> group_findings(const std::vector<Finding>& findings, const std::vector<Slot>& slots,
                                  const FindingIndexes& members, FindingIndexes& cyclic);

}  // namespace fixwright
