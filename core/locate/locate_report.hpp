#pragma once

#include <string>
#include <vector>

#include "core/locate/catalog.hpp"
#include "core/locate/located_report.hpp"
#include "core/state/scans.hpp"
#include "core/workspace/repo_state.hpp"

namespace fixwright {

struct LocateOptions {
  std::string base;                   ///< Which files the user says the report saw: a revision, "worktree", or empty.
  std::vector<PathMapping> mappings;  ///< These apply in addition to the config's `map_path`.
  std::string directory;              ///< The user's current directory.
  bool wants_portable_ids = true;     ///< A source's findings get portable ids. A saved report's never do.
};

/// Locates every finding of a report: resolves its paths, turns its positions into byte ranges, and gives it an id.
/// Also stores the report's baselines, the texts that it saw, for later runs.
LocatedReport locate_report(const RepoState& state, Report report, const LocateOptions& options,
                            const InheritedIds& ids = {});

}  // namespace fixwright
