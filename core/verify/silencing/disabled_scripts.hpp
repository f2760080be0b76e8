#pragma once

#include "core/verify/silencing/suppressions.hpp"

namespace fixwright {

/// Returns the test and lint scripts of a package.json or a Makefile that could fail before the change and no longer
/// can, as when `vitest run` becomes `true` or `vitest run || true`. Any other edit of a script may be ordinary work.
std::vector<Suppression> disabled_scripts_in(const std::string& path, const FileChange& file);

}  // namespace fixwright
