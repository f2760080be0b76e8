#pragma once

#include <optional>

#include "core/model/finding.hpp"
#include "core/verify/silencing/suppressions.hpp"

namespace fixwright {

/// Returns how `patch` hides the line that a finding at `place` flags, if it does. A line is hidden if it is no longer
/// code of its file, but is still there unchanged: in a comment, a long string, a branch that never runs or another
/// file.
///
/// Ask this only about a finding that is no longer reported, in its own file or in any other.
std::optional<Suppression> hidden_code_in(const Patch& patch, const Place& place);

}  // namespace fixwright
