#pragma once

#include "core/forge/pull_request.hpp"
#include "core/reports/report.hpp"
#include "core/workspace/repo_state.hpp"

namespace fixwright {

/// Returns a report with one finding for each thread. A thread's suggestion blocks become its options.
Report read_threads(const PullRequest& pull_request, ReportInfo info, const RepoState& state);

}  // namespace fixwright
