#pragma once

#include <string_view>
#include <vector>

#include "core/text/change.hpp"

namespace fixwright {

enum class Granularity {
  lines,
  words,  ///< Within lines that kept at least half of their text; others count as replaced whole.
};

/// A change that turns `before` into `after`. Whatever could be aligned in two ways counts as changed, so a rebase
/// over it refuses there.
Change diff(const Text& before, const Text& after, Granularity grain);

/// The same, for carrying edits over: a line that could be taken for a look-alike counts as changed too.
Change cautious_diff(const Text& before, const Text& after, Granularity grain);

/// Each line with its line end.
std::vector<std::string_view> lines_of(std::string_view text);

}  // namespace fixwright
