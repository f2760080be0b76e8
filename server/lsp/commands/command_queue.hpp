#pragma once

#include <map>
#include <set>
#include <string>

#include "server/lsp/commands/commands.hpp"
#include "server/lsp/commands/deferred_write_keeper.hpp"
#include "server/lsp/commands/notice.hpp"
#include "server/lsp/workspaces.hpp"

namespace fixwright::lsp {

/// Runs commands one after another on a worker, with progress and cancelling. Its members are for the loop's thread.
class CommandQueue {
public:
  using Reply = protocol::Connection::Reply;
  CommandQueue(Client& client, Workspaces& workspaces) : client_(client), workspaces_(workspaces) {}

  /// Handles `workspace/executeCommand`.
  void execute(const Json& params, const Reply& reply);
  void cancel(const Json& progress_token);

  DeferredWriteKeeper& deferred_writes() { return owed_; }

  /// Stops all commands, pays what is owed, and then calls `done`.
  void finish(std::function<void()> done);

private:
  struct Queued {
    const CommandEntry* command;
    Json argument;
    Json progress_token;  ///< The client's, if it gave one.
    std::stop_source stop;
    std::optional<Reply> reply;
  };
  struct Completion {
    CommandResult result;
    std::set<std::string> unsaved;
    std::string error;
    bool lacked_consent = false;
    protocol::ErrorCode code = protocol::ErrorCode::invalid_params;
  };

  void start(const Queued& queued);
  std::shared_ptr<const EditorModel> display_for(const Json& argument) const;
  /// On the worker.
  Completion run(const Queued& queued, const EditorModel& model, const Json& token);
  void end(const Queued& queued, const EditorModel& model, Completion completion);
  void tell(const Notice& notice, const Scope& scope);

  Client& client_;
  Workspaces& workspaces_;
  std::map<Json, std::stop_source> running_;  ///< By progress token.
  std::int64_t started_ = 0;
  bool finishing_ = false;

  std::string last_root_;

  DeferredWriteKeeper owed_{client_, worker_};
  Worker worker_;
  Worker scanner_;
};

}  // namespace fixwright::lsp
