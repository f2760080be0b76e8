#pragma once

#include <string>

#include "core/git/git.hpp"

namespace fixwright {

/// Lists the tracked files, and the untracked files that git does not ignore.
Strings work_tree_files(const Git& git);

/// Does the same for the work tree at `root`. The list is empty if `root` is not the root of one.
Strings work_tree_files_at(const std::string& root);

}  // namespace fixwright
