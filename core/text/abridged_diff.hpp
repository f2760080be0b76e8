#pragma once

#include "core/text/patch.hpp"

namespace fixwright {

/// For reading only: a unified diff that leaves out what is far from the change in a very long line.
std::string abridged_diff(const Patch& patch);

}  // namespace fixwright
