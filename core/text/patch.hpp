#pragma once

#include <map>
#include <optional>
#include <string>

#include "core/text/change.hpp"
#include "core/text/diff.hpp"

namespace fixwright {

/// What happens to one file: a change, a creation (no `before`) or a deletion (no `after`).
struct FileChange {
  FileText before;
  FileText after;
  Change change;                   ///< Turns `before` into `after`. A missing file counts as empty.
  std::optional<bool> executable;  ///< Set only when the mode changes too.

  static FileChange of(Change change);
  static FileChange between(const FileText& before, const FileText& after,
                            Granularity granularity = Granularity::lines);

  /// Returns the combined effect of this change followed by `next`.
  FileChange then(const FileChange& next) const;
};

/// The changes to several files, by path from the repository root.
using Patch = std::map<std::string, FileChange>;

/// Extends `patch` with `next`, which starts from its result.
void append(Patch& patch, const Patch& next);

/// Returns the patch in the format of `git diff`.
std::string unified_diff(const Patch& patch);

}  // namespace fixwright
