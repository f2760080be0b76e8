#pragma once

#include <vector>

#include "core/tracking/tracker.hpp"

namespace fixwright {

/// What one or more fixes have become after a formatter or a hook has rewritten their commit.
struct RewrittenFix {
  std::vector<std::size_t> members;  ///< The positions of the fixes that it stands for.
  Fix fix;
};

/// Divides `patch`, which a formatter or a hook has made of `fixes`, among them, so that undoing every share takes back
/// exactly that patch. Fixes that the rewrite has merged into one edit get one share together. An edit that touches no
/// fix goes to the nearest one. For example:
///
///     the fixes    f(1) -> f(1,0)     g(2) -> g(2,0), on the same line     h(3) -> h(4)
///     the shares   f(1) + g(2) -> f(1, 0) + g(2, 0)                        h(3) -> h(4)
///
/// `patch` starts from the texts of `layer`, in which `tracker` places the fixes.
std::vector<RewrittenFix> divide_rewrite(const std::vector<const Fix*>& fixes, const Patch& patch, Tracker& tracker,
                                         Layer layer);

}  // namespace fixwright
