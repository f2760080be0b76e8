#pragma once

#include <map>
#include <string>

#include "core/forge/pull_request.hpp"
#include "core/workspace/repo_state.hpp"

namespace fixwright {

/// Where a thread's lines are, in a text that this clone has.
struct ThreadAnchor {
  FileText text;
  /// From 1 and inclusive; 0 for a whole file.
  std::size_t first_line = 0;
  std::size_t last_line = 0;
  std::string doubt;  ///< If set, the lines are only good for showing.
};

class ThreadAnchors {
public:
  ThreadAnchors(const RepoState& state, std::string forge_head) : state_(state), forge_head_(std::move(forge_head)) {}

  ThreadAnchor of(const ReviewThread& thread);

private:
  FileText text_at(const std::string& commit, const std::string& path);
  ThreadAnchor search(const ReviewThread& thread, const Strings& hunk);

  const RepoState& state_;
  std::string forge_head_;
  std::map<std::string, bool> is_here_;
};

}  // namespace fixwright
