#pragma once

#include "core/locate/locate_report.hpp"

// These functions load a source's latest results: its last whole scan, and the partial scans of single files since.
namespace fixwright {

ReportInfo scan_info(const std::string& source, const StoredScan& scan);

/// Loads and locates the source's last whole scan. Returns nothing if the source has not been run.
std::optional<LocatedReport> locate_whole_scan(const RepoState& state, const std::string& source,
                                               const LocateOptions& options, const Warn& warn);

/// Replaces the findings in `whole` for each file that a partial scan has covered since.
void add_partial_scans(const RepoState& state, LocatedReport& whole, const LocateOptions& options);

}  // namespace fixwright
