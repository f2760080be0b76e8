#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "core/text/replacement.hpp"
#include "core/text/text.hpp"

namespace fixwright {

/// Sorted, disjoint replacements bound to one text.
class Change {
public:
  /// Changes nothing.
  explicit Change(Text base = {}) : base_(std::move(base)) {}

  /// Sorts `parts` and drops those that change nothing. Refuses if two overlap or one runs past the end.
  static std::optional<Change> make(Text base, Replacements parts);

  /// For sorted, disjoint `parts` of a comparison. One that changes nothing stays, and no edit is carried across it.
  static Change from_sorted_unchecked(Text base, Replacements parts) { return {std::move(base), std::move(parts)}; }

  const Text& base() const { return base_; }
  const Replacements& parts() const { return parts_; }
  bool empty() const { return parts_.empty(); }

  /// In place, since building it anew for each of a file's many fixes would copy every part.
  /// `more` must not overlap the parts that are here.
  void add(Replacements more);
  /// By their rising indexes.
  void remove(const std::vector<std::size_t>& indexes);

  Text apply() const;
  /// `apply() == text`, without building the result.
  bool produces(const Text& text) const;

  /// The way back from `result`, which must be `apply()`.
  Change invert(Text result) const;

  /// This change and then `next`, which is bound to this one's result, as one change of this one's base.
  Change compose(const Change& next) const;

  /// The same edits after `over`, another change of the same text, which gave `result`.
  /// Exact or refused: empty if any edit clashes. An edit that `over` makes too is left out.
  std::optional<Change> rebase(const Change& over, Text result) const;

  /// Where `range` is in the result, as nearly as can be told. For showing a finding, never for editing.
  Range follow(Range range) const;

  /// Where part `index` begins in the result.
  std::size_t result_offset(std::size_t index) const { return shifted(parts_[index].range.begin, index); }

private:
  Change(Text base, Replacements parts);
  void measure();
  /// `offset` moved by the first `count` parts.
  std::size_t shifted(std::size_t offset, std::size_t count) const;

  Text base_;
  Replacements parts_;
  bool has_inferred_ = false;
  std::vector<std::ptrdiff_t> growth_;  ///< By how much the text has grown after each part.
};

}  // namespace fixwright
