#pragma once

#include "core/app/requests.hpp"

namespace fixwright {

using MakeView = std::function<std::shared_ptr<const View>(const RepoState&)>;

/// Scans, selects, runs and hands off, as `request` says.
FixResult fix_findings(const std::shared_ptr<const Workspace>& workspace, const FixRequest& request,
                       const MakeView& view_of, Host& host, const std::stop_token& stop);

/// Runs a selection. The summary also accounts for the findings that it passes over.
RunResult run_selection(const Catalog& catalog, const Selection& selection, CommitStrategy strategy, RunOptions options,
                        const RunSetting& setting);

}  // namespace fixwright
