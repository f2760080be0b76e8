#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "core/data/unified_diff.hpp"
#include "core/git/repository.hpp"
#include "core/text/change.hpp"

namespace fixwright {

/// The unstaged changes that a hook manager has taken out of the working files while its hooks run.
///
/// pre-commit and lefthook save those changes as a patch, and apply it again afterwards. If a fix of the index makes
/// one hunk unfit, they restore none of the user's unstaged work. So such a fix must be refused.
class HiddenChanges {
public:
  /// Reads the patches of the hook managers that are running now.
  static HiddenChanges of_hook_managers(const Repository& repository);

  /// Adds the hunks of a patch that git has written.
  void add_patch(std::string_view patch);
  /// Returns whether the hidden changes to `path` could still be put back after `change`.
  bool fit_after(const std::string& path, const Change& change) const;

private:
  std::map<std::string, std::vector<DiffHunk>> hunks_;
};

}  // namespace fixwright
