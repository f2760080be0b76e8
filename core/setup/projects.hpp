#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/workspace/repo_state.hpp"

namespace fixwright {

/// A directory with code in one language, with queries for detecting the tools that it uses. The paths and patterns
/// that the methods take are relative to that directory.
class Project {
public:
  Project(const RepoState& state, std::string directory) : state_(&state), directory_(std::move(directory)) {}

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
  /// Returns the text of an INI or TOML file from the line that starts with `heading` to the next section. Returns an
  /// empty string if there is no such line.
  std::string section_of(std::string_view path, const std::string& heading) const;

  /// Returns `patterns` plus patterns that exclude the nested projects.
  Strings excluding_nested(Strings patterns) const;
  /// Returns the tracked files that match `patterns`, apart from those of nested projects.
  Strings tracked(const Strings& patterns) const;
  bool tracks(const Strings& patterns) const { return !tracked(patterns).empty(); }
  /// Returns whether one of `phrases` occurs, outside a comment, in a tracked config, hook or CI file of this project
  /// or of the repository root.
  bool mentions(const Strings& phrases) const;

private:
  const RepoState* state_;
  std::string directory_;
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

/// Finds the projects of one kind, outer ones first. Vendored code, tests, fixtures and examples are skipped.
std::vector<Project> find_projects(const RepoState& state, const ProjectKind& kind);

}  // namespace fixwright
