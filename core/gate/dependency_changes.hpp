#pragma once

#include <string>
#include <vector>

#include "core/gate/base.hpp"

namespace fixwright {

/// A lock file that differs from the base, or such a manifest in a project that has no lock file.
struct DependencyChange {
  std::string path;
  std::string project;          ///< The directory whose code uses these packages.
  Strings package_directories;  ///< The names of the directories that they may be installed in.
  /// The project's directory at the base. It is not set if the base did not have the file.
  std::optional<std::string> project_at_base;
};

/// Returns the changes for the languages whose packages are installed beforehand. Go and Cargo are not among them,
/// because they fetch what each tree's own lock file names.
std::vector<DependencyChange> dependency_changes(const RepoState& state, const Base& base);

/// Returns the names of the directories that any of those languages installs packages in.
Strings package_directory_names();

}  // namespace fixwright
