#pragma once

#include <string>
#include <vector>

#include "core/base/strings.hpp"
#include "core/model/vocabulary.hpp"

namespace fixwright {

/// A finding's position in its catalog.
using FindingIndex = std::size_t;
using FindingIndexes = std::vector<FindingIndex>;

/// The findings whose primary file is one of `files`. Files whose findings depend on one another share a group.
struct Group {
  Strings files;
  FindingIndexes findings;
  Severity max_severity = Severity::low;
};

struct Conflict {
  FindingIndex with;
  std::string reason;  ///< Empty if the two findings conflict because they share a file.
};

/// One finding's entry in the plan.
struct Slot {
  std::size_t phase = 0;  ///< Counts from 1. It is 0 for a finding that the plan leaves out.
  FindingIndexes dependencies;
  std::vector<Conflict> conflicts;
};

struct Plan {
  std::vector<Group> groups;
  std::vector<FindingIndexes> phases;  ///< Phase n is at index n - 1.
  std::vector<Slot> slots;             ///< Indexed by `FindingIndex`.
};

}  // namespace fixwright
