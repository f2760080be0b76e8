#pragma once

#include <map>
#include <string>

#include "core/forge/pull_request.hpp"
#include "core/workspace/repo_state.hpp"

namespace fixwright {

/// Where a thread's lines are, in a text that this clone has.
struct ThreadPlace {
  FileText text;
  /// The lines count from 1 and are inclusive. Both are 0 for a thread on a whole file.
  std::size_t first_line = 0;
  std::size_t last_line = 0;
  std::string uncertainty;  ///< If set, says why the lines were not found. They may then be shown, but not edited.
};

/// Locates threads in the commit that was commented on. If this clone lacks that commit, or its lines differ from the
/// thread's diff hunk, the hunk is searched for in the pull request's head and then in HEAD.
class ThreadLocator {
public:
  ThreadLocator(const RepoState& state, std::string forge_head) : state_(state), forge_head_(std::move(forge_head)) {}

  ThreadPlace locate(const ReviewThread& thread);

private:
  FileText text_at(const std::string& commit, const std::string& path);
  ThreadPlace search(const ReviewThread& thread, const Strings& hunk);

  const RepoState& state_;
  std::string forge_head_;
  std::map<std::string, bool> has_commit_;
};

}  // namespace fixwright
