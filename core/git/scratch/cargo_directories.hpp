#pragma once

#include <string>

#include "core/exec/process.hpp"

namespace fixwright {

/// Keeps cargo, when it runs in `cwd` of the checkout, from building in a directory outside the checkout. cargo decides
/// what to rebuild by file times, so with one directory for both, the user and the checkout would run each other's
/// code.
void keep_cargo_in_checkout(const std::string& checkout, const std::string& cwd, Environment& variables);

}  // namespace fixwright
