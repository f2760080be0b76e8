#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "core/text/text.hpp"

namespace fixwright {

struct Replacement {
  Range range;
  std::string text;
  /// Orders insertions at one point, so that the result does not depend on which fix lands first.
  std::int64_t rank = 0;
  /// Found by comparing two texts, not recorded. Its borders are a guess, so other edits must keep their distance.
  bool inferred = false;
};

using Replacements = std::vector<Replacement>;

/// The order in which replacements of one text appear in the result.
struct InTextOrder {
  bool operator()(const Replacement& left, const Replacement& right) const;
};

enum class Overlap {
  none,       ///< Both can be made.
  identical,  ///< One edit that both want, such as a shared import. It is made once.
  conflicting,
};

/// How two replacements of `base` relate.
Overlap overlap_of(std::string_view base, const Replacement& one, const Replacement& other);

}  // namespace fixwright
