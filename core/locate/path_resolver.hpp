#pragma once

#include <memory>
#include <string>
#include <unordered_map>
#include <vector>

#include "core/locate/project.hpp"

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
  PathResolver(Project& project, std::vector<PathMapping> mappings, Strings other_starts);

  ResolvedPath resolve(std::string_view written);

private:
  bool is_known(const std::string& path) const;
  std::optional<std::string> mapped(const std::string& path) const;
  /// Empty if it is outside the work tree.
  std::optional<std::string> inside(const std::string& absolute) const;
  Strings by_suffix(const std::string& path, bool whole);
  ResolvedPath resolve_relative(const std::string& path, bool foreign);
  ResolvedPath settle(const std::string& written, const Strings& candidates, bool foreign, const std::string& literal);

  Project& project_;
  std::vector<PathMapping> mappings_;
  Strings other_starts_;
  std::unordered_map<std::string, Strings> by_name_;
};

}  // namespace fixwright
