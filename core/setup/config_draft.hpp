#pragma once

#include <optional>
#include <set>
#include <string>
#include <tuple>

#include "core/setup/projects.hpp"
#include "core/setup/starter_config.hpp"

namespace fixwright {

/// A fixwright.toml in the making, with a note for each thing that goes into it.
class ConfigDraft {
public:
  struct Tool {
    std::string name;
    std::string command;
    std::string missing;  ///< What the user must do first. Until then the table is commented out.
    Strings files;
    std::string more;  ///< Further keys, each after a line break.
  };

  /// The commands that follow are this project's. Those that its workspace has already are left out.
  void enter(const Project& project, std::string language);
  void share(const std::string& directory);
  void set_up_with(std::string command) { setup_ = std::move(command); }
  /// One that takes `{files}` is quick, and so is watched.
  void source(Tool tool);
  void formatter(const Tool& tool);
  void check(const std::string& name, const std::string& command, const Strings& files);
  /// For a tool that is also a source: the findings that wait for their fixes must not fail the check.
  void comparing_check(const std::string& name, const std::string& command, const Strings& files);
  /// For a tool that calls nearly everything an error: only these rules stay `high`.
  void real_errors(const std::string& tool, const Strings& rules);

  /// A `[policy]` would hide the project's own policy file, if it has one.
  StarterConfig finish(bool has_policy_file) const;

private:
  /// Records it for the members that follow. False if the project's workspace has it.
  bool claim(const std::string& kind, const std::string& name);
  std::string name_for(const std::string& name) const;
  std::string head_of(std::string_view kind, const Tool& tool) const;
  std::string table_of(std::string_view kind, Tool tool);
  void add_check(const std::string& name, const std::string& command, const Strings& files, std::string_view more);

  std::optional<Project> project_;
  std::string language_;
  std::set<std::tuple<std::string, std::string, std::string>> claimed_;  ///< Directory, kind and name.
  Strings share_;
  std::string setup_;
  Strings sources_;
  Strings formatters_;
  Strings checks_;
  Strings check_names_;
  Strings rules_;
  Strings notes_;
  bool has_source_ = false;
};

}  // namespace fixwright
