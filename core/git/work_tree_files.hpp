#pragma once

#include <string>

#include "core/base/strings.hpp"

namespace fixwright {

/// Lists the files below `root` that git tracks or does not ignore. The list is empty if `root` is not the root of a
/// work tree.
Strings work_tree_files(const std::string& root);

}  // namespace fixwright
