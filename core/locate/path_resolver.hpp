#pragma once

#include <memory>
#include <string>
#include <unordered_map>
#include <vector>

#include "core/workspace/repo_state.hpp"

namespace fixwright {

struct ResolvedPath {
  /// From the top of the work tree. With a problem, where a new file of that name would be; empty if nowhere.
  std::string path;
  /// The report was made in another checkout, so file times say nothing about it.
  bool foreign = false;
  std::shared_ptr<const Refusal> problem;
  /// It is not the file that the report wrote, but one whose path ends the same way.
  std::string literal_path;
};

/// Finds the file that a report means. No result leaves the work tree, enters .git or is a symbolic link.
class PathResolver {
public:
  /// A relative path is tried from the top of the work tree, and then from each of `other_starts`.
  /// `made_in`, if given, is a subdirectory in which the tool may have run: a path that fits there too is ambiguous.
  /// `cwd` is one in which it did run: paths count from there, and only files below it are matched by suffix.
  PathResolver(const RepoState& state, std::vector<PathMapping> mappings, Strings other_starts, std::string made_in,
               std::string cwd = {});

  /// The paths of one report, whose matches by suffix must agree with one another.
  std::vector<ResolvedPath> resolve_all(const Strings& written);
  /// The path as written, after `cwd` if it is relative.
  std::string from_root(const std::string& written) const;

private:
  /// The tracked files that end in each run of whole segments.
  using SuffixIndex = std::unordered_map<std::string, Strings>;

  ResolvedPath resolve(std::string_view written);
  /// The file at `path` from `start`, if there is one.
  std::optional<std::string> found_from(const std::string& start, const std::string& path) const;
  const SuffixIndex& suffixes(bool fold_case);
  bool is_known(const std::string& path) const;
  std::optional<std::string> mapped(const std::string& path) const;
  /// Empty if it is outside the work tree.
  std::optional<std::string> inside(const std::string& absolute) const;
  Strings by_suffix(const std::string& path, bool whole, bool fold_case = false);
  ResolvedPath resolve_relative(const std::string& path, bool foreign);
  ResolvedPath resolve_in_cwd(const std::string& path);
  ResolvedPath settle(const std::string& written, const Strings& candidates, bool foreign, const std::string& literal);

  const RepoState& state_;
  std::vector<PathMapping> mappings_;
  Strings other_starts_;
  std::string made_in_;
  std::string cwd_;
  SuffixIndex suffixes_;
  SuffixIndex folded_suffixes_;
};

}  // namespace fixwright
