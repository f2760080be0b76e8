#pragma once

#include <set>
#include <string>

#include "core/gate/changed_lines.hpp"

namespace fixwright {

/// A commit whose findings are old, and how the working tree differs from it.
class Base {
public:
  Base(const RepoState& state, ObjectId commit);

  const ObjectId& commit() const { return commit_; }
  const RenamedFiles& renames() const { return renames_; }
  /// Returns the paths that may differ from the commit, in the index or on disk. A renamed file has both its paths
  /// here.
  const std::set<std::string>& changed_paths() const { return changed_paths_; }
  const Listing& files() const { return files_; }

  /// These two functions return `path` itself unless the file was renamed.
  std::string path_at_base(const std::string& path) const;
  std::string current_path(const std::string& path) const;

  /// `place` must be resolved.
  bool is_on_changed_line(const Place& place) { return changed_lines_.overlap(place); }

private:
  ObjectId commit_;
  Listing files_;
  RenamedFiles renames_;
  std::set<std::string> changed_paths_;
  ChangedLines changed_lines_;
};

/// Returns the commit at which HEAD forked from `revision`, or during a merge all parents of the coming commit. Throws
/// `Error` if HEAD and `revision` have no commit in common.
///
/// Without `uses_merge_base`, it returns `revision` itself, and during a merge the parents other than HEAD.
std::vector<Base> bases_for(const RepoState& state, const std::string& revision, bool uses_merge_base);

}  // namespace fixwright
