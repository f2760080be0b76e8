#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "core/text/text.hpp"

namespace fixwright {

/// Replaces a range of a text. An empty range makes it an insertion, and an empty `text` a deletion.
struct Replacement {
  Range range;
  std::string text;
  /// Orders insertions at one point, lowest rank first, so that the result does not depend on which fix lands first.
  std::int64_t rank = 0;
  /// The replacement was found by a diff, and not given by a tool. Its boundaries are a guess, so another edit may
  /// touch it only at a line boundary.
  bool inferred = false;
};

using Replacements = std::vector<Replacement>;

/// Returns whether `left` must come before `right` in the result. This is the one definition of that order.
///
/// Replacements are ordered by range. Among insertions at one point, text that a diff found there comes first, and the
/// others follow by rank. If neither must come first, one change keeps the order in which the two were given.
bool must_precede(const Replacement& left, const Replacement& right);

/// Extends `must_precede` to replacements from different changes. Those have no given order, so their text breaks a
/// tie.
struct InTextOrder {
  bool operator()(const Replacement& left, const Replacement& right) const;
};

enum class Overlap {
  none,       ///< Both replacements can be applied.
  identical,  ///< Both make the same edit, such as adding an import. That edit is applied once.
  conflicting,
};

/// Returns whether two replacements of `base` can both be applied.
Overlap overlap_of(std::string_view base, const Replacement& one, const Replacement& other);

}  // namespace fixwright
