#pragma once

#include <memory>
#include <string>

#include "core/config/config.hpp"
#include "core/git/repository.hpp"
#include "core/state/state_directory.hpp"

namespace fixwright {

/// A work tree with its repository, config and state directory, as one request found them. It never changes.
struct Workspace {
  /// `directory` is anywhere in the work tree. Outside a repository it is the top itself, and nothing can be committed.
  static std::shared_ptr<const Workspace> open(const std::string& directory, const Warn& warn,
                                               const Overrides& overrides = {});

  /// Throws, with git's reason, where there is none.
  const Repository& repository() const;

  std::string root;
  Result<Repository> git;
  Config config;
  StateDirectory state;
  Warn warn;
};

}  // namespace fixwright
