#pragma once

#include <map>
#include <set>
#include <string>

#include "server/lsp/commands/commands.hpp"
#include "server/lsp/commands/deferred_write_keeper.hpp"
#include "server/lsp/commands/notice.hpp"
#include "server/lsp/workspaces.hpp"

namespace fixwright::lsp {

/// Runs commands one after another on a worker, with progress and cancellation. Each `Lane` has its own
/// worker, so that a scan blocks no fix. Only the event loop's thread may call the public members.
///
/// For example, `fixwright.apply` with {"id": "A-1"} goes through these steps:
///   1. `execute` checks the request, and waits for any loading to finish.
///   2. `start` picks the workspace that has A-1, and queues the command.
///   3. `run`, on the worker, applies and commits the fix, and reports progress.
///   4. `end`, on the event loop, shows "Fixed A-1" and refreshes the diagnostics. Then it answers the request.
class CommandQueue {
public:
  using Reply = protocol::Connection::Reply;
  CommandQueue(Client& client, Workspaces& workspaces) : client_(client), workspaces_(workspaces) {}

  /// Handles `workspace/executeCommand`.
  void execute(const Json& params, const Reply& reply);
  void cancel(const Json& progress_token);

  DeferredWriteKeeper& deferred_writes() { return deferred_writes_; }

  /// Cancels all commands, flushes the deferred writes, and then calls `done`.
  void finish(std::function<void()> done);

private:
  struct Queued {
    const CommandEntry* command;
    Json argument;
    Json progress_token;  ///< The client's own token, or null.
    std::stop_source stop;
    std::optional<Reply> reply;  ///< Empty if no request is waiting for the result.
  };
  struct Completion {
    CommandResult result;
    std::set<std::string> unsaved;  ///< The files whose writes to disk are deferred.
    std::set<std::string> to_save;  ///< The files that the user is reminded to save.
    std::string error;
    bool could_not_ask_consent = false;
    protocol::ErrorCode code = protocol::ErrorCode::invalid_params;
  };

  struct SideLane {
    std::stop_source latest;  ///< It stops the command that was queued last.
    Worker worker;
  };

  void start(const Queued& queued);
  /// Returns the worker of the command's lane. In a side lane it also stops the earlier command.
  Worker& worker_for(const Queued& queued, const std::string& root);
  /// Calls `next` on the event loop once all workers have finished what is queued.
  void after_workers(std::function<void()> next);
  std::shared_ptr<const EditorModel> model_for(const Json& argument) const;
  /// Runs on a worker.
  Completion run(const Queued& queued, const EditorModel& model, const Json& token);
  void end(const Queued& queued, const EditorModel& model, Completion completion);
  void log_outcomes(const Summary& summary);
  /// Shows the notice in the best way that the client supports, with buttons if it can.
  void show_notice(const Notice& notice, const Scope& scope);
  void show_output(const std::string& log);

  Client& client_;
  Workspaces& workspaces_;
  std::map<Json, std::stop_source> running_;  ///< The key is the progress token.
  std::int64_t last_token_number_ = 0;
  bool finishing_ = false;
  std::string last_root_;  ///< The repository of the latest command.

  DeferredWriteKeeper deferred_writes_{client_, worker_};
  Worker worker_;
  std::map<std::pair<std::string, Lane>, SideLane> side_lanes_;  ///< The key starts with the repository root.
};

}  // namespace fixwright::lsp
