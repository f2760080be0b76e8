#pragma once

#include "core/app/requests.hpp"

namespace fixwright {

std::shared_ptr<const FindingsSnapshot> view_of(const RepoState& state, const Request& request);

/// Scans, selects, runs and hands off, as `request` says.
FixResult fix_findings(const std::shared_ptr<const Workspace>& workspace, const FixRequest& request, Previews& previews,
                       Host& host, const std::stop_token& stop);

/// Runs a selection. The summary also accounts for the findings that it passes over.
RunResult run_selection(const Catalog& catalog, const Selection& selection, CommitStrategy strategy, RunOptions options,
                        const RunSetting& setting);

}  // namespace fixwright
