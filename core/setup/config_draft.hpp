#pragma once

#include <optional>
#include <set>
#include <string>
#include <tuple>

#include "core/setup/projects.hpp"
#include "core/setup/starter_config.hpp"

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
  };

  /// Sets the project that later calls add tools to. A tool is skipped if the project `member_of` has it.
  void begin_project(const Project& project, std::string language);
  void share(const std::string& directory);
  void set_setup_command(std::string command) { setup_ = std::move(command); }
  /// Adds the command that installs the current project's packages to the config's `install`.
  void add_install_command(const std::string& command);
  /// A source that takes `{files}` is quick, so it gets `watch = true`.
  void add_source(Tool tool);
  void add_formatter(const Tool& tool);
  void add_check(const std::string& name, const std::string& command, const Strings& files);
  /// Adds a check that fails only on new findings. It suits a tool that is also a source, whose unfixed findings must
  /// not fail the check.
  void add_comparing_check(const std::string& name, const std::string& command, const Strings& files);
  /// Gives `rules` the severity `high`, and the tool's other rules `medium`. It suits a tool that reports nearly
  /// everything as an error.
  void limit_high_severity(const std::string& tool, const Strings& rules);

  /// Returns the config. With `has_policy_file` it has no `[policy]`, because that would override the project's own
  /// file.
  StarterConfig finish(bool has_policy_file) const;

private:
  /// Records that the current project has this tool. Returns false if the project `member_of` already has it.
  bool register_tool(const std::string& kind, const std::string& name);
  std::string qualified_name(const std::string& name) const;
  std::string format_table(std::string_view kind, const Tool& tool) const;
  std::string format_and_note(std::string_view kind, Tool tool);
  void add_batch_check(const std::string& name, const std::string& command, const Strings& files,
                       std::string_view extra_keys);

  std::optional<Project> project_;
  std::string language_;
  std::set<std::tuple<std::string, std::string, std::string>> registered_;  ///< Directory, kind and name.
  Strings share_;
  std::string setup_;
  Strings install_;
  Strings sources_;
  Strings formatters_;
  Strings checks_;
  Strings check_names_;
  Strings rules_;
  Strings notes_;
  bool has_source_ = false;
};

}  // namespace fixwright
