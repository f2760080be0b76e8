#pragma once

#include <functional>
#include <map>
#include <string>

#include "core/model/outcome.hpp"
#include "server/lsp/commands/editor_host.hpp"

// What each `workspace/executeCommand` does. All of it runs on a worker.
namespace fixwright::lsp {

struct CommandContext {
  Client& client;
  Engine& engine;
  Request request;
  const EditorModel& model;
  EditorHost& host;
  const Json& argument;
  std::stop_token stop;
};

struct CommandResult {
  std::string json = "null";
  /// For the commands that run fixes, so that the user can be told how it went.
  std::optional<Summary> summary;
  Refresh refresh = Refresh::statuses;
  /// If set, the pull request to show from now on, or null for none.
  std::optional<std::shared_ptr<const PullRequest>> pull_request;
};

struct CommandEntry {
  std::string_view activity;  ///< The title of its progress; empty for a command that is quick.
  CommandResult (*run)(CommandContext&);
  bool scans = false;  ///< It runs beside the others, so that it holds up no fix.
};

/// In the best way that the client has. Gives the diff.
std::string show_patch(CommandContext& context, const std::string& title, const Patch& patch);

/// By name. They throw `Error` to refuse.
const std::map<std::string, CommandEntry>& command_table();

}  // namespace fixwright::lsp
