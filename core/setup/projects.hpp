#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/workspace/repo_state.hpp"

namespace fixwright {

/// A directory with code of one language, and what it shows of the tools that it uses. Paths count from that directory.
class Project {
public:
  Project(const RepoState& state, std::string directory) : state_(&state), directory_(std::move(directory)) {}

  /// From the top of the work tree, and empty for the top.
  const std::string& directory() const { return directory_; }
  /// The directory of the project whose commands cover this one too.
  std::optional<std::string> workspace;
  /// Projects of the same language below it, which have commands of their own.
  Strings inner;

  /// The same view of each directory from this one up to the top.
  std::vector<Project> upwards() const;

  bool has(std::string_view path) const;
  bool has_any(const Strings& patterns) const;
  /// Here or further up, as most tools look for their settings.
  bool inherits_any(const Strings& patterns) const;
  /// Empty for a missing file.
  std::string read(std::string_view path) const;
  /// What a settings file holds from `heading` to the next one. Empty if it has no such section.
  std::string section_of(std::string_view path, const std::string& heading) const;

  /// `patterns`, less the inner projects.
  Strings own(Strings patterns) const;
  Strings tracked(const Strings& patterns) const;
  bool tracks(const Strings& patterns) const { return !tracked(patterns).empty(); }
  /// Whether its settings, hooks or CI, or those at the top, say one of `phrases`.
  bool mentions(const Strings& phrases) const;

private:
  const RepoState* state_;
  std::string directory_;
};

/// How the projects of one language are told.
struct ProjectKind {
  enum class Nesting : std::uint8_t {
    apart,   ///< The outer one's commands leave it out.
    member,  ///< They cover it, but it may have tools that the outer one lacks.
    part,    ///< It is no project of its own.
  };
  Strings manifests;  ///< Names of the files that mark a project's directory.
  Strings code;       ///< If set, a project must have such files; and with them the top needs no manifest.
  Nesting (*nesting)(const Project& outer, const Project& inner);
};

/// Outer ones first. Vendored code, fixtures and examples are no projects.
std::vector<Project> find_projects(const RepoState& state, const ProjectKind& kind);

}  // namespace fixwright
