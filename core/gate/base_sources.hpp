#pragma once

#include <vector>

#include "core/gate/base.hpp"
#include "core/gate/base_checkout.hpp"

namespace fixwright {

/// A source as it must run at a base.
struct BaseSource {
  Source source;
  BasePackages packages;
  /// The path of a changed lock file or manifest, if the source depends on it and there is no `install` command. The
  /// base is then scanned with the wrong packages, so a finding that it has too may still be new.
  std::string uninstalled_change;
};

/// Returns what stands for `source` at the base, where `files` are the files in which it now has findings.
///
/// That is the source itself if it covers a file there. Otherwise its project has moved or is new, and the result has
/// the sources of the base's own config that ran the same tool on the moved files.
std::vector<BaseSource> sources_at_base(const RepoState& state, const Base& base, const Source& source,
                                        const std::set<std::string>& files, BaseCheckout& checkout);

}  // namespace fixwright
