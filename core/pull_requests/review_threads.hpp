#pragma once

#include "core/forge/pull_request.hpp"
#include "core/reports/report.hpp"
#include "core/workspace/repo_state.hpp"

namespace fixwright {

/// One finding for each thread, with its suggestion blocks as options.
Report read_threads(const PullRequest& pull_request, ReportInfo info, const RepoState& state);

}  // namespace fixwright
