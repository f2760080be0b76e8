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
  Change change;                   ///< From `before` to `after`, where a missing file counts as empty.
  std::optional<bool> executable;  ///< Set only when the mode changes too.

  static FileChange of(Change change);
  static FileChange between(const FileText& before, const FileText& after, Granularity grain = Granularity::lines);

  /// This and then `next`.
  FileChange then(const FileChange& next) const;
};

/// By path from the top of the work tree.
using Patch = std::map<std::string, FileChange>;

/// Extends `patch` with `next`, which starts from its result.
void append(Patch& patch, const Patch& next);

/// As `git diff` prints it.
std::string unified_diff(const Patch& patch);

}  // namespace fixwright
