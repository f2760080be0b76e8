#pragma once

#include <optional>
#include <set>
#include <string>
#include <tuple>
#include <vector>

#include "core/setup/init/source_trial.hpp"
#include "core/setup/init/starter_config.hpp"
#include "core/setup/projects/projects.hpp"

namespace fixwright {

/// Builds the fixwright.toml that `init` writes, along with a note for the user about each tool in it.
class ConfigDraft {
public:
  struct Tool {
    std::string name;
    std::string command;
    /// What the user must do first, such as "install ruff". If it is set, the table is commented out.
    std::string missing;
    Strings files;
    std::string extra_keys;  ///< Further TOML lines, each preceded by a line break.
    Strings notes;           ///< Sentences on where the command comes from, and where it departs from the project's.
    bool builds = false;     ///< A source that compiles the project is too slow to be tried.
    /// The tool is written although the workspace around this project has it too.
    bool overrides_workspace = false;
    /// If this names another source of the project, the tool is written only when that one is commented out.
    std::string replaces;
  };

  /// Sets the project that later calls add tools to. A tool is skipped if the project `member_of` has it.
  void begin_project(const Project& project, std::string language);
  void share(const std::string& pattern);
  /// These add a command of the current project to the config's `setup` and `install`.
  void add_setup_command(const std::string& command);
  void add_install_command(const std::string& command);
  /// A source that takes `{files}` is quick, so it gets `watch = true`.
  void add_source(Tool tool);
  void add_formatter(Tool tool);
  void add_check(Tool tool);
  /// Adds a check that fails only on new findings. It suits a tool that is also a source, whose unfixed findings must
  /// not fail the check. It is commented out if that source is.
  void add_comparing_check(Tool tool);
  /// Gives `rules` the severity `high`, and the tool's other rules `medium`. It suits a tool that reports nearly
  /// everything as an error.
  void limit_high_severity(const std::string& tool, const Strings& rules);
  /// Adds a line for the user that is about no table.
  void note(const std::string& text);

  /// Returns whether the source of this name, as the config has it, is one to try.
  bool wants_trial(const std::string& name) const;
  void record_trial(const std::string& name, const SourceTrial& trial);

  /// Returns the config. With `has_policy_file` it has no `[policy]`, because that would override the project's own
  /// file.
  StarterConfig finish(bool has_policy_file) const;

private:
  struct Table {
    std::string kind;
    std::string cwd;
    Tool tool;
  };

  /// Adds the tool under a name that is unique in the config, unless the project `member_of` already has it.
  void add_table(const std::string& kind, Tool tool);
  std::string in_project(const std::string& command) const;
  bool is_replaced(const Table& table) const;
  /// Formats the tables of one kind, and appends their lines to `notes`.
  Strings format_tables(std::string_view kind, Strings& notes) const;
  bool has_ready(std::string_view kind) const;

  std::optional<Project> project_;
  std::string language_;
  std::set<std::tuple<std::string, std::string, std::string>> registered_;  ///< Directory, kind and name.
  Strings share_;
  Strings setup_;
  Strings install_;
  std::vector<Table> tables_;
  Strings rules_;
  Strings notes_;
};

}  // namespace fixwright
