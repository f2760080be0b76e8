#pragma once

#include <stop_token>

#include "core/exec/consent.hpp"
#include "core/locate/cataloguing.hpp"

namespace fixwright {

/// Runs each configured source in the work tree, and keeps its report as that source's last scan.
/// Throws if one fails.
void scan(const std::shared_ptr<const Workspace>& workspace, const AskConsent& ask, const ShowActivity& show,
          const std::stop_token& stop);

/// Empty if the source has no last scan.
std::optional<LocatedReport> locate_last_scan(const RepoState& state, const std::string& source,
                                              const LocateOptions& options, const Warn& warn);

}  // namespace fixwright
