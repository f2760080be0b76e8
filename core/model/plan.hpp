#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "core/base/block_list.hpp"
#include "core/base/interned_string.hpp"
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
  InternedString reason;  ///< Empty if the two findings conflict because they share a file.
};

/// One finding's entry in the plan.
struct Slot {
  std::size_t phase = 0;  ///< Counts from 1. It is 0 for a finding that the plan leaves out.
  FindingIndexes dependencies;
  std::vector<Conflict> conflicts;
};

/// The slot of each finding. It stores only those that are not empty, since a log may have millions of findings that
/// the plan leaves out.
class Slots {
public:
  explicit Slots(std::size_t finding_count = 0) : positions_(finding_count) {}

  const Slot& operator[](FindingIndex finding) const { return slots_[positions_[finding]]; }
  Slot& edit(FindingIndex finding) {
    if (positions_[finding] == 0) {
      positions_[finding] = static_cast<std::uint32_t>(slots_.size());
      slots_.emplace_back();
    }
    return slots_[positions_[finding]];
  }

private:
  std::vector<std::uint32_t> positions_;
  BlockList<Slot> slots_ = BlockList<Slot>(1);  ///< The first one stays empty.
};

struct Plan {
  std::vector<Group> groups;
  std::vector<FindingIndexes> phases;  ///< Phase n is at index n - 1.
  Slots slots;
};

}  // namespace fixwright
