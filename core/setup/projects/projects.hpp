#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "core/data/node.hpp"
#include "core/workspace/repo_state.hpp"

namespace fixwright {

struct OwnCommand;

/// A directory with code in one language, with queries for detecting the tools that it uses. The paths and patterns
/// that the methods take are relative to that directory.
class Project {
public:
  Project(const RepoState& state, std::string directory) : state_(&state), directory_(std::move(directory)) {}

  const std::string& root() const { return state_->root(); }
  /// Returns the directory relative to the repository root. It is empty for the root itself.
  const std::string& directory() const { return directory_; }
  /// The directory of the enclosing project, such as an npm workspace, whose commands also apply to this project.
  std::optional<std::string> member_of;
  /// The nested projects of the same language that have commands of their own, relative to this directory.
  Strings inner;

  /// Returns a `Project` for this directory and for each ancestor up to the repository root, nearest first.
  std::vector<Project> with_ancestors() const;

  bool has(std::string_view path) const;
  bool has_any(const Strings& patterns) const;
  /// Like `has_any`, but also searches the ancestors, as most tools do for their config.
  bool inherits_any(const Strings& patterns) const;
  /// Returns a file's content, or an empty string if the file is missing.
  std::string read(std::string_view path) const;
  /// Returns the parsed content of a TOML, INI, JSON or YAML file, or null if it is missing or not valid. The node is
  /// valid as long as this project or a copy of it exists.
  Node settings(const std::string& path) const;
  /// Returns the commands that the project's scripts, hooks and CI run. See `own_commands`.
  const std::vector<OwnCommand>& commands() const;

  /// Returns `patterns` plus patterns that exclude the nested projects.
  Strings excluding_nested(Strings patterns) const;
  /// Returns the tracked files that match `patterns`, apart from those of nested projects.
  Strings tracked(const Strings& patterns) const;
  bool tracks(const Strings& patterns) const { return !tracked(patterns).empty(); }
  /// Returns the tracked files that match one glob from this directory, in order.
  Strings tracked_at(const std::string& glob) const;
  /// Returns whether the files that match `patterns` only assist a project in another language, as a release script
  /// does.
  bool has_only_helper_scripts(const Strings& patterns) const;

private:
  /// What has been parsed so far. The copies of a project and its ancestors share it.
  struct Parsed {
    std::map<std::string, Document> settings;                                  ///< The key is the file's path.
    std::map<std::string, std::shared_ptr<std::vector<OwnCommand>>> commands;  ///< The key is the directory.
  };

  const RepoState* state_;
  std::string directory_;
  std::shared_ptr<Parsed> parsed_ = std::make_shared<Parsed>();
};

/// How to recognise the projects of one language.
struct ProjectKind {
  /// How a directory with a manifest relates to a project that encloses it.
  enum class Nesting : std::uint8_t {
    separate,  ///< A separate project, which the outer project's commands must exclude.
    member,    ///< The outer project's commands apply to it, but it may have further tools.
    part,      ///< A part of the outer project, and not a project itself.
  };
  Strings manifests;  ///< The names of the files that identify a project's directory.
  /// If these patterns are set, a project must have matching files, and such files make the repository root a project
  /// even without a manifest.
  Strings code;
  Nesting (*nesting)(const Project& outer, const Project& inner);
};

/// Returns whether a directory is hidden, or holds vendored code, tests, examples or templates.
bool is_auxiliary_directory(const std::string& directory);
/// Returns whether a directory holds documentation, benchmarks or scripts for maintainers, or is auxiliary.
bool is_supporting_directory(const std::string& directory);

/// Finds the projects of one kind, outer ones first. Vendored code, tests, fixtures and examples are skipped.
std::vector<Project> find_projects(const RepoState& state, const ProjectKind& kind);

}  // namespace fixwright
