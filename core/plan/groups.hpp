#pragma once

#include <vector>

#include "core/model/finding.hpp"
#include "core/model/plan.hpp"

namespace fixwright {

/// Groups `members` by their primary file, and merges groups that a dependency in `slots` connects. Each group is in
/// dependency order, and the most severe group comes first. Findings that are in a cycle, or depend on one, go last in
/// their group and are added to `cyclic`.
std::vector<Group> group_findings(const Findings& findings, const Slots& slots, const FindingIndexes& members,
                                  FindingIndexes& cyclic);

}  // namespace fixwright
