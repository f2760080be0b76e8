#pragma once

#include <set>

#include "core/text/change.hpp"

namespace fixwright {

/// Collects many changes of one text into a single change. Adding an edit takes logarithmic time.
///
///     EditSet edits(base);
///     edits.add(first);       // Inserts "import os\n" at the start, and edits line 5.
///     edits.add(second);      // Inserts the same import, and edits line 9. Returns only the edit of line 9.
///     edits.accepts(third);   // False if `third` replaces the same text in line 5 with something else.
///     edits.change();         // One import, and the edits of lines 5 and 9.
class EditSet {
public:
  explicit EditSet(Text base) : base_(std::move(base)) {}

  /// Returns whether `change` conflicts with none of the collected edits.
  bool accepts(const Change& change) const;
  /// Adds the edits of `change`, which `accepts` must allow. An edit that the set already holds is not repeated.
  /// Returns pointers to the parts of `change` that were added.
  std::vector<const Replacement*> add(const Change& change);
  void remove(const Replacement& part);

  bool empty() const { return parts_.empty(); }
  Change change() const;

private:
  Overlap overlap_with_any(const Replacement& part) const;

  Text base_;
  std::multiset<Replacement, InTextOrder> parts_;
};

}  // namespace fixwright
