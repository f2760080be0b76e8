#pragma once

#include <functional>
#include <map>
#include <string>

#include "core/model/outcome.hpp"
#include "server/lsp/commands/editor_host.hpp"

// The commands of `workspace/executeCommand`. They all run on a worker.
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
  std::string json = "null";  ///< The result of the LSP request.
  /// A command that applies or undoes fixes sets this, and the user gets a notice made from it.
  std::optional<Summary> summary;
  Refresh refresh = Refresh::statuses;
  /// If set, the pull request to show from now on, or null for none.
  std::optional<std::shared_ptr<const PullRequest>> pull_request;
  /// If set, the filter to apply from now on, or null for none.
  std::optional<std::shared_ptr<const NewSinceFilter>> new_since;
};

/// The commands of one lane run one after another. Scans and comparisons can hang, so each workspace has a lane for
/// each of them, and a new command there stops the one that is still running.
enum class Lane : std::uint8_t { fixes, scans, comparisons };

struct CommandEntry {
  std::string_view activity;  ///< The title of the command's progress. A quick command has none.
  CommandResult (*run)(CommandContext&);
  Lane lane = Lane::fixes;
};

/// Returns a title such as "4 fixes", or "2 of 4 fixes" if the preview lacks some, as when they overlap others.
std::string preview_title(const Summary& previewed);

/// Shows the patch as a diff, or in a message if the client cannot show diffs. Returns the unified diff.
std::string show_patch(CommandContext& context, const std::string& title, const Patch& patch);

/// Returns the commands by name. A command refuses by throwing `Error`.
const std::map<std::string, CommandEntry>& command_table();

}  // namespace fixwright::lsp
