#pragma once

#include <string>

#include "core/git/repository.hpp"

namespace fixwright {

/// The untracked paths of the work tree that match `patterns`. CMake build directories are left out with a warning:
/// they would go on building the user's sources.
Strings find_shared(const Repository& repository, const Strings& patterns, const Warn& warn);

/// Makes `root/path` usable at `scratch/path`: a file as a copy, a directory mostly through links. Whatever in it leads
/// back to the user's sources (links at any depth, editable installs, launchers) leads to the scratch checkout's.
void share_into(const std::string& root, const std::string& scratch, const std::string& path);

/// The virtualenvs and conda environments that are activated, or on PATH.
Strings python_environments();

/// The directories of the work tree, from its top, that a Python `environment` imports from through editable installs.
Strings editable_directories(const std::string& root, const std::string& environment);

}  // namespace fixwright
