#pragma once

#include <string>
#include <vector>

#include "core/base/strings.hpp"
#include "core/model/vocabulary.hpp"

namespace fixwright {

/// A finding's position in its catalog.
using FindingIndex = std::size_t;
using FindingIndexes = std::vector<FindingIndex>;

struct Group {
  Strings files;
  FindingIndexes findings;
  Severity max_severity = Severity::low;
};

struct Conflict {
  FindingIndex with;
  std::string reason;  ///< Empty where the two share a file.
};

/// One finding's place in the plan.
struct Slot {
  std::size_t phase = 0;  ///< From 1; 0 for a finding that the plan leaves out.
  FindingIndexes dependencies;
  std::vector<Conflict> conflicts;
};

struct Plan {
  std::vector<Group> groups;
  std::vector<FindingIndexes> phases;  ///< Phase n is at n - 1.
  std::vector<Slot> slots;             ///< One for each finding.
};

}  // namespace fixwright
