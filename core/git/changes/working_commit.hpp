#pragma once

#include "core/git/repository.hpp"

namespace fixwright {

/// Stores the work tree as a commit on top of `parent`, with the untracked files that are not ignored. The user's index
/// and refs stay as they are, so `git gc` may prune the commit. `temporary_index` is a path that this function may use.
ObjectId store_work_tree(const Repository& repository, const ObjectId& parent, const std::string& temporary_index);

}  // namespace fixwright
