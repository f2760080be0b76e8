#pragma once

#include <boost/container/small_vector.hpp>

#include <optional>
#include <string_view>
#include <vector>

#include "core/text/replacement.hpp"
#include "core/text/text.hpp"

namespace fixwright {

/// A set of sorted, disjoint replacements (its parts), bound to the one text that they apply to (its base).
///
/// `rebase` moves a change past another change of the same base. The move is exact, or it is refused:
///
///     base               "int x = old(1);"
///     fix                [8, 11) -> "new"
///     over               [0, 3)  -> "long"     gives "long x = old(1);"
///     fix.rebase(over)   [9, 12) -> "new"      gives "long x = new(1);"
///
/// If `over` had replaced `old(1)`, the two would conflict and `rebase` would return nothing. If `over` had made the
/// very same edit as `fix`, the rebased change would be empty.
class Change {
public:
  /// Makes an empty change.
  explicit Change(Text base = {}) : base_(std::move(base)) {}

  /// Sorts `parts` and drops those that change nothing. Returns nothing if two overlap or one runs past the end of
  /// `base`.
  static std::optional<Change> make(Text base, Replacements parts);

  /// Takes `parts` as they are, so they must be sorted and disjoint. Unlike `make`, this keeps a part that changes
  /// nothing. A diff uses such a part for text that it could not match with certainty, so that no edit is rebased into
  /// that text.
  static Change from_sorted_unchecked(Text base, Replacements parts) { return {std::move(base), std::move(parts)}; }

  const Text& base() const { return base_; }
  const Replacements& parts() const { return parts_; }
  bool empty() const { return parts_.empty(); }

  /// Adds replacements, which must not overlap the existing parts. This works in place, because building a new change
  /// for each of a file's many fixes would copy every part each time.
  void add(Replacements more);
  /// Removes the parts at `indexes`, which must be in ascending order.
  void remove(const std::vector<std::size_t>& indexes);

  Text apply() const;
  /// Returns `apply() == text`, without building the result.
  bool produces(const Text& text) const;

  /// Returns the change that turns `result` back into the base. `result` must equal `apply()`.
  Change invert(Text result) const;

  /// Returns one change of this base that has the effect of this change followed by `next`. The base of `next` must be
  /// this change's result.
  Change compose(const Change& next) const;

  /// Returns the same edits as a change of `result`, which must equal `over.apply()`. Both changes must have the same
  /// base. An edit that `over` also makes is left out. Returns nothing if any edit conflicts with `over`.
  std::optional<Change> rebase(const Change& over, Text result) const;

  /// Returns the approximate position of `range` in the result. Use it to show a finding, never to edit.
  Range follow(Range range) const;

  /// Returns the offset in the result at which part `index` begins.
  std::size_t result_offset(std::size_t index) const { return shifted(parts_[index].range.begin, index); }

private:
  Change(Text base, Replacements parts);
  void update_growth();
  /// Returns `offset`, moved by the growth of the first `count` parts.
  std::size_t shifted(std::size_t offset, std::size_t count) const;

  Text base_;
  Replacements parts_;
  bool has_inferred_ = false;
  /// For each part, the bytes that it and all earlier parts add to the text. Most changes have one part.
  boost::container::small_vector<std::ptrdiff_t, 1> growth_;
};

}  // namespace fixwright
