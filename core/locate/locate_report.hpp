#pragma once

#include <functional>
#include <string>
#include <vector>

#include "core/base/digest.hpp"
#include "core/locate/catalog.hpp"
#include "core/state/scans.hpp"
#include "core/workspace/repo_state.hpp"

namespace fixwright {

struct LocateOptions {
  std::string base;  ///< A revision, "worktree" or nothing.
  std::vector<PathMapping> mappings;
  std::string directory;  ///< Where the user is.
};

/// One report's part of a catalog.
struct LocatedReport {
  ReportInfo info;
  std::vector<Finding> findings;
  std::vector<Digest> identities;  ///< One for each finding. They are equal for duplicates.
  std::size_t hidden = 0;
  std::size_t duplicates = 0;

  /// Keeps the findings, each with its identity, for whose index `is_kept` holds.
  void keep_only(const std::function<bool(std::size_t)>& is_kept);
};

/// Locates every finding, gives each its id, and stores the baselines for later runs.
/// `cwd` is the directory, from the top, in which a source made the report.
LocatedReport locate_report(const RepoState& state, Report report, const LocateOptions& options,
                            const InheritedIds& ids = {}, const std::string& cwd = {});

/// What lets the findings of `next` keep the ids that they had in `earlier`, a scan of the same source.
InheritedIds inherit_ids(const LocatedReport& earlier, const LocatedReport& next);

/// Merges duplicates, and makes the ids unique. The plan is left empty.
Catalog join_reports(std::vector<LocatedReport> reports, const Warn& warn);

}  // namespace fixwright
