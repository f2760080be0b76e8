#pragma once

#include <memory>
#include <string>

#include "core/config/config.hpp"
#include "core/git/repository.hpp"
#include "core/state/state_directory.hpp"

namespace fixwright {

/// A work tree with its repository, config and state directory, as they were when it was opened. It is immutable.
struct Workspace {
  /// Opens the work tree that contains `directory`. Outside a repository, `directory` itself becomes the root, and
  /// nothing can be committed.
  static std::shared_ptr<const Workspace> open(const std::string& directory, const Warn& warn,
                                               const Overrides& overrides = {});

  /// Throws, with git's reason, if the workspace is not in a repository.
  const Repository& repository() const;

  std::string root;
  Result<Repository> git;
  Config config;
  StateDirectory state;
  Warn warn;
};

}  // namespace fixwright
