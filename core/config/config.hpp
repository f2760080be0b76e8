#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/config/policy.hpp"

namespace fixwright {

inline constexpr std::array<std::string_view, 2> config_files{"fixwright.toml", "fixwright.local.toml"};
/// The placeholders that `commit.subject` may contain.
inline constexpr std::array<std::string_view, 4> subject_fields{"{scope}", "{title}", "{id}", "{rule}"};

/// A shell command from the config or from a request.
struct NamedCommand {
  std::string name;
  std::string command;
  double timeout = 600;
  /// The directory that the command runs in and covers, relative to the repository root. Empty for the root itself.
  std::string cwd;

  bool operator==(const NamedCommand&) const = default;
};

struct Check : NamedCommand {
  Strings files;
  bool optional = false;  ///< If the command cannot start, the fix is committed unchecked.
  bool compare = false;   ///< The command prints a report, and only new findings fail the check.
  CheckMode mode = CheckMode::each;

  /// The check was given for this run only, so it also applies to findings that name an evaluation check.
  bool is_from_request = false;

  /// Returns whether the check must run on a fix that changes `paths`. If the finding comes from an evaluation report
  /// and names an `evaluation_check`, then of the configured checks only the one with that name applies.
  bool applies(std::string_view evaluation_check, const Strings& paths) const;
  bool operator==(const Check&) const = default;
};

struct Fixer : NamedCommand {
  Strings rules;
  Strings files;
  Strings ignore;  ///< Patterns of changed files to leave out of the fix.
  Grouping group = Grouping::finding;

  bool covers(std::string_view rule, const Strings& paths) const;
};

/// Returns the tool in a source's name. For example, `api:ruff` is the tool `ruff` in the project `api`.
inline std::string tool_of_source(const std::string& name) {
  return name.substr(name.rfind(':') + 1);
}

struct Source : NamedCommand {
  std::string output;  ///< The file that the command writes its report to. Empty for standard output.
  Strings files;
  bool prove = true;    ///< The source is run again to prove that a fix removed its finding.
  bool watch = false;   ///< An editor runs the source whenever its files change.
  std::string pattern;  ///< If set, a regular expression for the lines that report findings. See `LinePattern`.

  bool covers(const std::string& path) const;
  bool operator==(const Source&) const = default;
};

struct Formatter : NamedCommand {
  Strings files;

  bool covers(const std::string& path) const;
};

/// A `[[rule]]` table, which overrides the severity or the safety that a tool gives some of its rules.
struct RuleSetting {
  Strings match;
  std::string tool;
  std::optional<Severity> severity;
  std::optional<Safety> safety;
};

struct PathMapping {
  std::string from;
  std::string to;

  /// Parses `FROM=TO`.
  static std::optional<PathMapping> parse(std::string_view text);
};

struct Config {
  Strings reports;
  /// The untracked paths that scratch checkouts get. Hooks and checks usually need the defaults, which apply unless the
  /// config sets `share`.
  Strings share{"**/node_modules", ".venv"};
  std::string setup;
  std::string install;  ///< Installs the packages of a merge base whose dependencies differ from the working tree's.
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
  /// How many sources run at once. The default is the number of cores.
  std::optional<std::size_t> scan_jobs;
  Strings reviewers;                        ///< Logins whose review comments are trusted.
  bool has_ignored_local_settings = false;  ///< `Overrides::local_config_only_adds` has left something out.

  bool has_batch_checks() const;
  /// Merges all `[[rule]]` tables that match. A later table overrides an earlier one.
  RuleSetting setting_for(std::string_view tool, std::string_view rule) const;
  const Fixer* fixer_for(std::string_view rule, const Strings& paths) const;
};

/// What one request sets differently from the config.
struct Overrides {
  Strings checks;  ///< More commands that each fix must pass.
  std::optional<CheckMode> check_mode;
  std::optional<std::size_t> jobs;
  std::string fixer;  ///< A fixer's name or a command, which replaces all configured fixers.
  std::optional<Grouping> group;
  Strings protected_files;                 ///< Absolute paths.
  std::vector<PathMapping> path_mappings;  ///< They come before those of `map_path`.
  /// The request is about what the next commit brings. It reads and fixes the index, and not the working files.
  bool staged = false;
  std::optional<std::string> config_text;  ///< If this is set, it is read in place of fixwright.toml.
  /// fixwright.local.toml may add sources and checks, but not change how those of fixwright.toml judge a change.
  bool local_config_only_adds = false;
};

/// Loads fixwright.toml, and then adds fixwright.local.toml to it. Either file may be missing.
Config load_config(const std::string& root, const Overrides& overrides = {});

/// Parses the fixwright.toml of another commit. A `cwd` need not exist in the work tree.
Config parse_committed_config(const std::string& text);

}  // namespace fixwright
