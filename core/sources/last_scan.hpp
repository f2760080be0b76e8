#pragma once

#include "core/locate/locate_report.hpp"

// What a source last said: its whole scan, and the partial scans since.
namespace fixwright {

ReportInfo scan_info(const std::string& source, const StoredScan& scan);

/// Empty if the source has not been run.
std::optional<LocatedReport> locate_whole_scan(const RepoState& state, const std::string& source,
                                               const LocateOptions& options, const Warn& warn);

/// Replaces the findings of the files that have been scanned again since `whole`.
void add_partial_scans(const RepoState& state, LocatedReport& whole, const LocateOptions& options);

}  // namespace fixwright
