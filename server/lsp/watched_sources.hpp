#pragma once

#include <map>
#include <set>
#include <stop_token>

#include "server/lsp/workspaces.hpp"

namespace fixwright::lsp {

/// Reruns the sources that have `watch = true` when their files change. Each source has its own thread, so that neither
/// a command nor another source waits for it. Only the event loop's thread may call the public members.
class WatchedSources {
public:
  WatchedSources(Client& client, Workspaces& workspaces) : client_(client), workspaces_(workspaces) {}

  void start();
  /// Starts a scan of a file that the editor has saved, without waiting for the next poll.
  void saved(const std::string& path);
  void stop() { stop_.request_stop(); }

private:
  /// A repository's root, and the name of one of its sources.
  using SourceKey = std::pair<std::string, std::string>;
  struct Scanner {
    bool busy = false;  ///< True from when a scan is started until its findings are published.
    std::uint64_t scans = 0;
    Worker worker;
  };

  void poll();
  void detect_soon();
  /// Asks each workspace which of its sources are due, and starts those.
  void detect();
  Strings due_sources(const EditorModel& model, const std::set<std::string>& saved);
  void start_scan(const SourceKey& key);
  /// Runs on the source's worker. Returns whether the source ran.
  bool scan(const EditorModel& model, const std::string& source);
  void end_scan(const SourceKey& key, bool scanned);
  /// Finds out which findings in these files HEAD has, so that each fix's title can tell whether it will commit.
  void scan_head(const EditorModel& model, const std::set<std::string>& paths);
  void scan_head_when_idle();

  Client& client_;
  Workspaces& workspaces_;
  std::set<std::string> saved_;
  std::set<std::string> saved_earlier_;  ///< These files have been scanned as saved, but not yet as they are at HEAD.
  bool detecting_ = false;
  bool scanning_head_ = false;
  double last_scan_time_ = 0;  ///< The time at which a scan last started or ended.
  std::stop_source stop_;
  std::map<SourceKey, Scanner> scanners_;
  Worker head_scanner_;
  Worker detector_;
};

}  // namespace fixwright::lsp
