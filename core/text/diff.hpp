#pragma once

#include <string_view>
#include <vector>

#include "core/text/change.hpp"

namespace fixwright {

enum class Granularity {
  lines,
  words,  ///< Compares words within lines that kept at least half of their text. Other lines count as replaced whole.
};

/// Returns a change that turns `before` into `after`. Text that could be aligned in two ways counts as changed, so an
/// edit of that text cannot be rebased over the change.
Change diff(const Text& before, const Text& after, Granularity granularity);

/// Like `diff`, but a line that could be confused with a similar line also counts as changed (see `LookAlikes`). Use
/// this diff to rebase edits onto `after`.
Change cautious_diff(const Text& before, const Text& after, Granularity granularity);

/// Splits the text into lines, each with its line end.
std::vector<std::string_view> lines_of(std::string_view text);

}  // namespace fixwright
