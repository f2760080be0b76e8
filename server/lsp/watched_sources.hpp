#pragma once

#include <set>
#include <stop_token>

#include "server/lsp/workspaces.hpp"

namespace fixwright::lsp {

/// Reruns the sources that have `watch = true` when their files change. The scans have their own thread, so that no
/// command waits for them. Only the event loop's thread may call the public members.
class WatchedSources {
public:
  WatchedSources(Client& client, Workspaces& workspaces) : client_(client), workspaces_(workspaces) {}

  void start();
  /// Starts a scan of a file that the editor has saved, without waiting for the next poll.
  void saved(const std::string& path);
  void stop() { stop_.request_stop(); }

private:
  void poll();
  void run_soon();
  void run();
  /// Finds out which findings in these files HEAD has, so that each fix's title can tell whether it will commit.
  void scan_head(const EditorModel& model, const std::set<std::string>& paths);
  /// Scans what has changed in one workspace, on the worker. Returns whether any source ran.
  bool scan_changes(const EditorModel& model, const std::set<std::string>& saved);

  Client& client_;
  Workspaces& workspaces_;
  std::set<std::string> saved_;
  std::set<std::string> saved_earlier_;  ///< These files have been scanned as saved, but not yet as they are at HEAD.
  bool busy_ = false;                    ///< True from when a scan is scheduled until its findings are published.
  double last_scan_time_ = 0;
  std::stop_source stop_;
  Worker worker_;
};

}  // namespace fixwright::lsp
