#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "core/base/error.hpp"
#include "core/forge/pull_request.hpp"
#include "core/locate/locate_report.hpp"

namespace fixwright {

/// Says which reports to load, and how to plan their findings.
struct LoadRequest : LocateOptions {
  /// Each is a path relative to `directory`, or `-` for standard input. If there are none, reports are discovered.
  Strings reports;
  std::string feature;   ///< If set, the evaluation report for this feature is required.
  int pull_request = 0;  ///< If set, this pull request's threads are fetched, and no report is discovered.
  /// This pull request is read along with the discovered reports. Editors use it, because they reload far too often to
  /// ask the forge each time.
  std::shared_ptr<const PullRequest> fetched_pull_request;
  Strings patterns;           ///< Absolute paths or globs. If there are any, they replace discovery.
  Strings extra_reports;      ///< Absolute paths, read as if they had been discovered.
  Strings other_directories;  ///< Where to discover reports, besides the repository root.
  std::optional<std::size_t> max_parallel;
  std::optional<Conflicts> conflicts;
  /// If set, an unreadable report gives only a warning, and having no report is no error. Editors need to keep running.
  bool tolerant = false;
  bool is_later_round = false;  ///< The same command has loaded the findings before, and has fixed some since.

  /// Whether the request names no report, so that the sources and the discovered reports are loaded.
  bool discovers() const { return reports.empty() && feature.empty() && pull_request == 0; }
};

/// Thrown when there is no report to read. The message says how to get one.
class NoReport : public Error {
public:
  using Error::Error;
};

/// Lists the reports that the request refers to at this moment, without reading them.
std::vector<ReportInfo> reports_for(const Workspace& workspace, const LoadRequest& request);

/// Reads and locates one report. Warns and returns nothing if a discovered file is not a report, or if the request is
/// `tolerant` and the report cannot be read.
std::optional<LocatedReport> load_report(const RepoState& state, const ReportInfo& report, const LoadRequest& request);

/// Joins the reports into a catalog, and makes its plan.
Catalog plan_catalog(const RepoState& state, std::vector<LocatedReport> reports, const LoadRequest& request);

/// Like `plan_catalog`, but first adds the sources' partial scans. Throws `NoReport` if there is no report.
Catalog make_catalog(const RepoState& state, std::vector<LocatedReport> reports, const LoadRequest& request);

/// Calls `reports_for`, `load_report` and `make_catalog` in turn.
Catalog load_catalog(const RepoState& state, const LoadRequest& request);

/// Combines the options that the reports ask for. Where two reports differ, the earlier one decides.
ReportOptions options_requested_by(const Catalog& catalog);

/// Returns the first policy there is: the reports', the config's, that of .claude/fix-policy.yaml, or the default.
Policy policy_in_force(const Workspace& workspace, const ReportOptions& requested);

}  // namespace fixwright
