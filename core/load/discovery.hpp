#pragma once

#include <string>
#include <vector>

#include "core/config/config.hpp"
#include "core/reports/report.hpp"
#include "core/state/state_directory.hpp"

namespace fixwright {

/// The reports to read when the user names none: the config's and its sources' last scans, or else those in the
/// usual places below the top of the work tree and below each of `directories`. Gives their names, paths and times.
std::vector<ReportInfo> discover_reports(const std::string& root, const Config& config, const StateDirectory& state,
                                         const Strings& directories);

/// A feature's evaluation report, by progress.json or by its directory's name. Throws if there is none.
ReportInfo evaluation_report_of(const std::string& root, const std::string& feature);

ReportInfo report_at(const std::string& root, const std::string& path);

inline constexpr std::string_view no_evaluation_report =
    "fix-runner requires an evaluation-report from the evaluator or from qa-preflight.";

}  // namespace fixwright
