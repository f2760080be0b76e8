#pragma once

#include <set>
#include <stop_token>

#include "server/lsp/workspaces.hpp"

namespace fixwright::lsp {

/// Has the watched sources run on a thread of their own, so that no command waits for them. Its members are for the
/// loop's thread.
class WatchedSources {
public:
  WatchedSources(Client& client, Workspaces& workspaces) : client_(client), workspaces_(workspaces) {}

  void start();
  void saved(const std::string& path);
  void stop() { stop_.request_stop(); }

private:
  void poll();
  void run_soon();
  void run();
  /// On the worker. Gives whether a source has run.
  bool catch_up(const EditorModel& model, const std::set<std::string>& saved);

  Client& client_;
  Workspaces& workspaces_;
  std::set<std::string> saved_;
  bool busy_ = false;  ///< From when a round is planned until its findings are shown.
  double last_scan_ = 0;
  std::stop_source stop_;
  Worker worker_;
};

}  // namespace fixwright::lsp
