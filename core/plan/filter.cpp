#include "core/plan/filter.hpp"

#include <algorithm>
#include <unordered_map>
#include <unordered_set>

#include "core/config/command_directory.hpp"
#include "core/git/history.hpp"
#include "core/system/files.hpp"
#include "core/system/glob.hpp"
#include "core/system/paths.hpp"

namespace fixwright {

Strings path_patterns(const Filter& filter, const std::string& root, const std::string& directory) {
  Strings patterns;
  for (const auto& typed : filter.paths) {
    // The name of a file such as `app/[id].tsx` would not match itself as a glob.
    const bool names_file = exists(join_path(root, typed)) || exists(join_path(directory, typed));
    const auto pattern = names_file ? glob_quoted(typed) : typed;
    patterns.push_back(pattern);
    const auto absolute = normal_path(join_path(glob_quoted(directory), pattern));
    auto below = path_below(glob_quoted(root), absolute);
    if (!below) below = path_below(root, absolute);
    if (below) patterns.push_back('/' + (below->empty() ? "**" : *below));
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
  for (FindingIndex i = 0; i < catalog.findings.size(); ++i) {
    const auto& finding = catalog.findings[i];
    if (!filter.severities.empty() && std::ranges::count(filter.severities, finding.severity) == 0) continue;
    if (!filter.rules.empty() && !matches_name(filter.rules, finding.rule_or_id())) continue;
    if (path_passes(finding.place.path)) kept.push_back(i);
  }
  return kept;
}

}  // namespace fixwright
