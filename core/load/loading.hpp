#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "core/base/error.hpp"
#include "core/forge/pull_request.hpp"
#include "core/locate/locate_report.hpp"

namespace fixwright {

struct LoadRequest : LocateOptions {
  Strings reports;  ///< Paths from `directory`, or `-` for standard input. With none, they are discovered.
  std::string feature;
  int pull_request = 0;  ///< If set, its threads are fetched, and no report is discovered.
  /// Read as if it had been discovered. For editors, which look far too often to ask the forge each time.
  std::shared_ptr<const PullRequest> fetched_pull_request;
  Strings patterns;           ///< Absolute. If there are any, they replace discovery.
  Strings extra_reports;      ///< Absolute paths, read as if they had been discovered.
  Strings other_directories;  ///< To discover reports in, besides the top of the work tree.
  std::optional<std::size_t> max_parallel;
  std::optional<Conflicts> conflicts;
  /// A report that cannot be read gives a warning, and finding none is no error. For editors, which stay running.
  bool tolerant = false;

  /// Whether it names no report, and so means the sources and whatever else is discovered.
  bool discovers() const { return reports.empty() && feature.empty() && pull_request == 0; }
};

/// There is nothing to read. The message says how to get a report.
class NoReport : public Error {
public:
  using Error::Error;
};

/// The reports that the request means now.
std::vector<ReportInfo> reports_for(const Workspace& workspace, const LoadRequest& request);

/// Reads and locates one of them. Empty, after a warning, for one that the request can do without.
std::optional<LocatedReport> load_report(const RepoState& state, const ReportInfo& report, const LoadRequest& request);

/// Joins and plans.
Catalog make_catalog(const RepoState& state, std::vector<LocatedReport> reports, const LoadRequest& request);

/// All three in turn.
Catalog load_catalog(const RepoState& state, const LoadRequest& request);

/// What the reports that the user named ask for, together.
ReportOptions options_requested_by(const Catalog& catalog);

/// The reports' policy, else the config's, else that of .claude/fix-policy.yaml, else the defaults.
Policy policy_in_force(const Workspace& workspace, const ReportOptions& requested);

}  // namespace fixwright
