#pragma once

#include <string>
#include <unordered_map>

#include "core/git/repository.hpp"

namespace fixwright {

/// Maps the path of each file that has been renamed since `commit` to its path in the work tree. The new file may be
/// untracked. A file that has also changed too much for git to recognise it is still followed if one commit renamed it
/// and others changed it, or if it moved together with its directory.
std::unordered_map<std::string, std::string> renames_since(const Git& git, const ObjectId& commit);

}  // namespace fixwright
