#pragma once

#include <optional>

#include "core/git/commit/commit_route.hpp"
#include "core/git/index_file.hpp"
#include "core/system/files.hpp"

namespace fixwright {

/// Does the steps around one `git commit` in a scratch checkout without starting git for each, since those processes
/// together would cost more than the commit. Each step handles only the plain case, and otherwise the caller asks git.
class FastStaging {
public:
  FastStaging(const Repository& real, WorktreeFilter& filter, const Git& scratch);

  /// Writes and stages the patch in a clean checkout. Returns false, with nothing done, unless the patch only edits
  /// tracked files that git stores byte for byte.
  bool stage(const CommitRequest& request);
  /// Returns the commit at HEAD, if it is the request's parent plus exactly what `stage` has staged.
  std::optional<Commit> commit_as_staged(const CommitRequest& request);
  /// Whether the hooks of that commit have left every file as it was staged, and have added none.
  bool is_untouched() const;

private:
  bool is_as_staged(std::size_t entry, const FileInfo& info) const;
  bool holds_only_tracked(const std::string& directory) const;

  const Repository& real_;
  WorktreeFilter& filter_;
  std::string root_;
  Objects objects_;
  std::optional<IndexFile> index_;  ///< The index as `stage` wrote it.
  EntryChanges staged_;
  std::int64_t staged_ns_ = 0;
};

}  // namespace fixwright
