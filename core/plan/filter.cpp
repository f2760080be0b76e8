#include "core/plan/filter.hpp"

#include <algorithm>
#include <optional>
#include <unordered_map>
#include <unordered_set>

#include "core/config/command_directory.hpp"
#include "core/git/history.hpp"
#include "core/system/files.hpp"
#include "core/system/glob.hpp"
#include "core/system/paths.hpp"

namespace fixwright {

namespace {

/// Returns the pattern for exactly this absolute path, or nothing if it is missing or outside the work tree.
std::optional<std::string> literal_pattern(const std::string& root, const std::string& path) {
  const auto below = exists(path) ? path_below(root, normal_path(path)) : std::nullopt;
  if (!below) return std::nullopt;
  // The name of a file such as `app/[id].tsx` would not match itself as a glob.
  return below->empty() ? "/**" : '/' + glob_quoted(*below);
}

/// Returns the pattern from the root for a glob that starts in `directory`, or nothing if it leaves the work tree.
std::optional<std::string> glob_from(const std::string& root, const std::string& directory, const std::string& glob) {
  const auto absolute = normal_path(join_path(glob_quoted(directory), glob));
  auto below = path_below(glob_quoted(root), absolute);
  if (!below) below = path_below(root, absolute);
  if (!below) return std::nullopt;
  return below->empty() ? "/**" : '/' + *below;
}

}  // namespace

Strings path_patterns(const Filter& filter, const std::string& root, const std::string& directory) {
  Strings patterns;
  for (const auto& typed : filter.paths) {
    auto literal = literal_pattern(root, join_path(directory, typed));
    if (!literal) literal = literal_pattern(root, join_path(root, typed));
    if (literal) {
      patterns.push_back(*literal);
      continue;
    }
    const auto from_here = glob_from(root, directory, typed);
    if (from_here) patterns.push_back(*from_here);
    const auto first_name = typed.substr(0, typed.find('/'));
    const bool starts_here = from_here && !first_name.empty() && exists(join_path(directory, first_name));
    if (!starts_here) patterns.push_back(typed);
  }
  return patterns;
}

FindingIndexes apply_filter(const RepoState& state, const Catalog& catalog, const Filter& filter,
                            const std::string& directory) {
  const auto patterns = path_patterns(filter, state.root(), directory);
  std::unordered_set<std::string> changed;
  if (!filter.changed_since.empty()) {
    std::ranges::move(files_changed_since(state.workspace().repository().git(), filter.changed_since),
                      std::inserter(changed, changed.end()));
  }
  std::unordered_map<std::string_view, bool> passes_by_path;
  const auto path_passes = [&](const std::string& path) {
    const auto [cached, is_new] = passes_by_path.try_emplace(path);
    if (is_new) {
      cached->second = (patterns.empty() || matches_path(patterns, path)) &&
                       (filter.changed_since.empty() || changed.contains(path));
    }
    return cached->second;
  };

  FindingIndexes kept;
  kept.reserve(catalog.findings.size());
  for (FindingIndex i = 0; i < catalog.findings.size(); ++i) {
    const auto& finding = catalog.findings[i];
    if (!filter.severities.empty() && std::ranges::count(filter.severities, finding.severity) == 0) continue;
    if (!filter.rules.empty() && !matches_name(filter.rules, finding.rule_or_id())) continue;
    if (path_passes(finding.place.path)) kept.push_back(i);
  }
  return kept;
}

}  // namespace fixwright
