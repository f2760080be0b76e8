#pragma once

#include <string>

#include "core/git/scratch/checkout.hpp"
#include "core/workspace/workspace.hpp"

namespace fixwright {

/// Says how a base gets its packages when the work tree's shared directories do not fit it as they are.
struct BasePackages {
  std::string install;  ///< The command that installs them. It is empty if the dependencies are unchanged.
  Strings withheld;     ///< The shared paths that hold packages which the base must not see.
  Strings expected;     ///< The directories that `install` must create.
  /// A project's directory at the base, and its current one, whose shared directories it gets. Both are empty unless
  /// the project has moved.
  std::string moved_from;
  std::string moved_to;

  bool operator==(const BasePackages&) const = default;
};

/// Fills `checkout`, which must have no shared paths and no setup command, with `commit` and its packages, and then
/// runs the config's `setup`. Throws `Error` if a command fails.
///
/// A shared directory consists of links into the user's own. So `install` runs before anything is shared, and without
/// the user's Python environments.
void check_out_with_packages(Checkout& checkout, const ObjectId& commit, const BasePackages& packages,
                             const Workspace& workspace, const Strings& shared);

}  // namespace fixwright
