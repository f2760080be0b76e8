#pragma once

#include <optional>

#include "core/git/commit/commit_route.hpp"
#include "core/git/index_file.hpp"
#include "core/system/files.hpp"

namespace fixwright {

/// The steps around one `git commit` in a scratch checkout, without starting git for each: together those would cost
/// more than the commit. Each step knows only the plain case, and on any doubt its caller asks git.
class FastStaging {
public:
  FastStaging(const Repository& real, WorktreeFilter& form, const Git& scratch);

  /// In a checkout that is clean. False, with nothing done, unless the fix only edits files that are their own blobs.
  bool stage(const CommitRequest& request);
  /// The commit at HEAD, if it is the request's parent with just what was staged.
  std::optional<Commit> commit_as_staged(const CommitRequest& request);
  /// After such a commit: whether no file and no directory of it differs.
  bool is_untouched() const;

private:
  bool is_as_staged(const Descriptor& top, std::size_t entry) const;
  bool holds_only_tracked(const std::string& directory) const;

  const Repository& real_;
  WorktreeFilter& form_;
  std::string top_;
  Objects objects_;
  std::optional<IndexFile> index_;  ///< As staged.
  EntryChanges staged_;
  std::int64_t staged_ns_ = 0;
};

}  // namespace fixwright
