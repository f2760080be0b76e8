#pragma once

#include <string>
#include <string_view>

#include "core/setup/init/config_draft.hpp"
#include "core/setup/init/tools/tool_table.hpp"
#include "core/setup/projects/own_commands.hpp"

namespace fixwright {

/// How to run one tool in one project. It starts out with the flags and paths of the project's own command for that
/// tool, if there is one. A language may then adjust it, and `draft` turns it into a table of the config:
///
///     ToolCall eslint(project, "eslint");  // The `lint` script is `eslint --fix --quiet src`.
///     eslint.draft().command;              // This gives `eslint --quiet --format json src`.
class ToolCall {
public:
  ToolCall(Project project, std::string_view name);

  /// Returns whether the project's scripts, hooks or CI run the tool.
  bool is_run() const { return is_run_; }
  /// Returns whether the call is taken from a command of the project.
  bool is_followed() const { return !followed_.origin.empty(); }
  /// Returns whether the tool has settings in the project's directory.
  bool has_own_settings() const;
  /// Returns whether the project runs the tool, or has settings for it in its directory or above.
  bool is_used() const;
  /// Returns whether the project's command has a flag that matches one of the patterns.
  bool has_flag(const Strings& patterns) const;
  /// Returns whether the project's own command passes although the tool has warnings.
  bool passes_on_warnings() const;
  void add_flag(const std::string& flag) { flags.push_back(ShellWord::of(flag)); }

  ConfigDraft::Tool draft() const;

  std::string launcher;  ///< A command that finds the program, if the PATH does not.
  ShellWords assignments;
  ShellWords flags;
  ShellWords paths;
  std::string default_paths;  ///< What to check if there are no `paths`.
  ShellWords forwarded;       ///< The words after `--`.
  Strings files;              ///< If there are any, the command takes `{files}`, and `paths` limit those.
  /// The tool skips the files that are not for it, so a directory among `paths` needs no list of endings.
  bool skips_other_files = false;
  Strings notes;  ///< Where the call departs from what the project does.

private:
  void take_arguments(const ShellWords& arguments);
  Strings file_patterns() const;

  Project project_;
  const KnownTool* tool_;
  bool is_run_ = false;
  OwnCommand followed_;
  std::vector<ShellWords> dropped_;  ///< Each holds one flag, with its value if that is a word of its own.
};

/// Returns whether a command of a project runs that tool.
bool runs_tool(const OwnCommand& command, const KnownTool& tool);

}  // namespace fixwright
