#pragma once

#include <string>
#include <vector>

#include "core/config/config.hpp"
#include "core/reports/report.hpp"
#include "core/state/state_directory.hpp"

namespace fixwright {

/// Finds the reports to read when the user names none, without reading them. These are the sources' last scans and the
/// config's `reports`. Without `reports`, the files in the usual places below the repository root and below each of
/// `directories` take their place.
std::vector<ReportInfo> discover_reports(const std::string& root, const Config& config, const StateDirectory& state,
                                         const Strings& directories);

/// Finds a feature's evaluation report through progress.json, or by its directory's name. Throws if there is none.
ReportInfo evaluation_report_of(const std::string& root, const std::string& feature);

/// Returns the name and the time of the report file at the absolute `path`, without reading it.
ReportInfo report_at(const std::string& root, const std::string& path);

inline constexpr std::string_view no_evaluation_report =
    "fix-runner requires an evaluation-report from the evaluator or from qa-preflight.";

}  // namespace fixwright
