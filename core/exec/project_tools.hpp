#pragma once

#include <string>

#include "core/base/strings.hpp"

// A project installs its own linters and test runners. These functions find them, so that nobody has to activate an
// environment first.
namespace fixwright {

struct ProjectTools {
  Strings directories;     ///< The directories with the project's programs, nearest first.
  std::string virtualenv;  ///< The nearest virtualenv, if there is one.
};

/// Returns the npm and virtualenv tools in `cwd` and in its ancestors up to `root`. The ancestors matter because an npm
/// or uv workspace installs its members' tools in its root directory.
ProjectTools project_tools(const std::string& root, const std::string& cwd);

/// Returns the virtualenv that Poetry or Pipenv keeps outside the work tree for the project in `cwd` or above it.
/// Returns an empty string if there is none, or if the user has activated one, which those tools would then use too.
std::string external_virtualenv(const std::string& root, const std::string& cwd);

}  // namespace fixwright
