#pragma once

#include <map>
#include <optional>
#include <string>
#include <unordered_map>

#include "core/workspace/repo_state.hpp"

namespace fixwright {

/// Finds where files that are missing from the work tree have been moved, by a recent commit or by uncommitted work.
class MovedFiles {
public:
  explicit MovedFiles(const RepoState& state) : state_(state) {}

  /// Returns the present path of the file that was at `path`, or nothing if it was deleted or git never had it.
  std::optional<std::string> new_path_of(const std::string& path);

private:
  /// Returns HEAD or the newest of its recent ancestors that has the file.
  std::optional<ObjectId> last_commit_with(const std::string& path) const;

  const RepoState& state_;
  std::map<ObjectId, std::unordered_map<std::string, std::string>> renames_;  ///< The cache of `renames_since`.
};

}  // namespace fixwright
