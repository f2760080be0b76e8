#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/config/policy.hpp"

namespace fixwright {

inline constexpr std::array<std::string_view, 2> config_files{"fixwright.toml", "fixwright.local.toml"};
/// What `commit.subject` can name.
inline constexpr std::array<std::string_view, 4> subject_fields{"{scope}", "{title}", "{id}", "{rule}"};

/// A shell command that the user named.
struct NamedCommand {
  std::string name;
  std::string command;
  double timeout = 600;
  std::string cwd;  ///< The directory that it runs in and covers, from the top; empty for the top.
};

struct Check : NamedCommand {
  Strings files;
  bool optional = false;
  bool compare = false;
  CheckMode mode = CheckMode::each;

  bool covers_gates = false;  ///< It was given for this run, and so is for every fix of it.

  /// For a finding that names a `gate`, only the check of that name applies.
  bool applies(std::string_view gate, const Strings& paths) const;
};

struct Fixer : NamedCommand {
  Strings rules;
  Strings files;
  Strings ignore;
  Grouping group = Grouping::finding;

  bool covers(std::string_view rule, const Strings& paths) const;
};

/// `api:ruff` is the tool `ruff`, in the project `api`.
inline std::string tool_of_source(const std::string& name) {
  return name.substr(name.rfind(':') + 1);
}

struct Source : NamedCommand {
  std::string output;  ///< The file that it writes; empty for standard output.
  Strings files;
  bool prove = true;
  bool watch = false;   ///< An editor runs it whenever its files change.
  std::string pattern;  ///< If set, what its findings' lines look like. See `LinePattern`.

  bool covers(const std::string& path) const;
};

struct Formatter : NamedCommand {
  Strings files;

  bool covers(const std::string& path) const;
};

/// What the user says of some rules, against what their tool says.
struct RuleSetting {
  Strings match;
  std::string tool;
  std::optional<Severity> severity;
  std::optional<Safety> safety;
};

struct PathMapping {
  std::string from;
  std::string to;

  /// From `FROM=TO`.
  static std::optional<PathMapping> parse(std::string_view text);
};

struct Config {
  Strings reports;
  /// Hooks and checks usually need these, so they are shared unless the config names others.
  Strings share{"**/node_modules", ".venv"};
  std::string setup;
  Strings protected_paths;
  std::vector<PathMapping> path_mappings;
  std::size_t max_parallel = 4;
  Conflicts conflicts = Conflicts::files;
  std::string subject;
  bool signoff = false;
  std::optional<CommitStrategy> commit_strategy;
  std::optional<Policy> policy;
  std::vector<Check> checks;
  std::vector<Fixer> fixers;
  std::vector<Source> sources;
  std::vector<Formatter> formatters;
  std::vector<RuleSetting> rules;
  bool until_clean = false;
  std::size_t jobs = 1;  ///< How many trees are checked at once.
  Strings reviewers;     ///< Logins whose review comments are trusted.

  bool has_batch_checks() const;
  /// All tables that match, as one. A later one wins.
  RuleSetting setting_for(std::string_view tool, std::string_view rule) const;
  const Fixer* fixer_for(std::string_view rule, const Strings& paths) const;
};

/// What one request sets differently from the config.
struct Overrides {
  Strings checks;  ///< More commands that each fix must pass.
  std::optional<CheckMode> check_mode;
  std::optional<std::size_t> jobs;
  std::string fixer;  ///< A fixer's name or a command, to be the only one.
  std::optional<Grouping> group;
  Strings protected_files;  ///< Absolute.
};

/// fixwright.toml, with fixwright.local.toml added to it. Either may be missing.
Config load_config(const std::string& root, const Overrides& overrides = {});

}  // namespace fixwright
