#pragma once

#include <string>

#include "core/config/config.hpp"
#include "core/git/repository.hpp"

namespace fixwright {

/// What the scratch checkouts get a private copy of.
struct SharedFiles {
  Strings paths;  ///< Untracked files and directories, relative to the repository root.
  /// The absolute paths of the other virtualenvs that commands would use: the active one, Poetry's or Pipenv's, and
  /// those on the PATH in which the project is installed.
  Strings virtualenvs;

  /// Virtualenvs are included only if the config shares `.venv`, so that one setting decides for all of them.
  static SharedFiles find(const Repository& repository, const Config& config, const Warn& warn);
  Strings all() const;
};

/// Returns the untracked paths of the work tree that match `patterns`. A CMake build directory is omitted with a
/// warning, because it would keep building the user's sources instead of the checkout's.
Strings find_shared(const Repository& repository, const Strings& patterns, const Warn& warn);

/// Returns a digest that changes whenever a file in one of the `shared` paths does, apart from files in tools' caches.
std::string digest_of_shared(const std::string& root, const Strings& shared);

/// Makes the work tree's `path` available at `scratch/path`, and undoes what commands have changed there. A file is
/// copied. A directory comes from the `SharedCopy`, which the caller must have updated. Anything in it that refers to
/// the user's sources (a link at any depth, an editable install, a launcher script) is redirected to the checkout.
void share_into(const Repository& real, const std::string& scratch, const std::string& path);

/// Returns where the checkout at `scratch` has its copy of one of `SharedFiles::virtualenvs`. That is beside the
/// checkout.
std::string virtualenv_copy(const std::string& scratch, const std::string& virtualenv);

/// Does for `virtualenvs` what `share_into` does for a path, and removes the copies of any others.
void share_virtualenvs_into(const Repository& real, const std::string& scratch, const Strings& virtualenvs);

}  // namespace fixwright
