#pragma once

#include <string>

#include "core/setup/projects/projects.hpp"

namespace fixwright {

/// The package manager of a JavaScript project.
struct PackageManager {
  std::string name;
  std::string install;  ///< The command that installs the packages, as they are locked if there is a lock file.
  std::string test;     ///< The command that runs the `test` script.
  /// Yarn keeps no node_modules here, so only Yarn can find the packages and their programs.
  bool is_plug_and_play = false;
};

/// Returns the package manager that the project or its workspace names, or else the one whose lock file it has.
PackageManager package_manager_of(const Project& project);

}  // namespace fixwright
