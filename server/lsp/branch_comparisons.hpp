#pragma once

#include <map>
#include <stop_token>
#include <string>

#include "server/lsp/workspaces.hpp"

namespace fixwright::lsp {

/// Keeps each workspace's `NewSinceFilter` up to date while its findings change. A comparison may have to scan the
/// merge base, so it has its own thread. Findings keep their ids from one scan to the next, so the earlier filter stays
/// nearly right in the meantime. Only the event loop's thread may call the public members.
class BranchComparisons {
public:
  BranchComparisons(Client& client, Workspaces& workspaces) : client_(client), workspaces_(workspaces) {}

  /// Starts a comparison for a workspace whose findings have changed, unless one is running already.
  void update();
  void stop() { stop_.request_stop(); }

private:
  struct Compared {
    std::weak_ptr<const WatchResult> findings;
    std::string revision;
    std::string failure;
  };

  /// Runs on the worker.
  void compare(const EditorModel& model);
  /// `filter` is null after a `failure`.
  void finish(const Scope& scope, std::shared_ptr<const NewSinceFilter> filter, const std::string& failure);

  Client& client_;
  Workspaces& workspaces_;
  std::map<std::string, Compared> compared_;  ///< The key is the repository root.
  bool busy_ = false;
  std::stop_source stop_;
  Worker worker_;
};

}  // namespace fixwright::lsp
