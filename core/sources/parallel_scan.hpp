#pragma once

#include "core/reports/formats.hpp"
#include "core/sources/scan_turns.hpp"
#include "core/sources/scanning.hpp"

namespace fixwright {

/// An editor runs for days, so a source that prints without end must be stopped before it has taken much memory.
inline constexpr std::uint64_t max_output_bytes_in_editor = 256U << 20U;

/// Returns the sources that can report a finding in a file that matches one of `path_patterns`. Returns all sources if
/// there is no pattern, or none that can.
std::vector<const Source*> sources_for_paths(const Workspace& workspace, const Strings& path_patterns);

struct ScanOptions {
  Strings path_patterns;  ///< Only the `sources_for_paths` run.
  std::uint64_t max_output_bytes = max_report_size;
};

/// Runs the sources on the whole work tree, several at once, and stores each report as soon as it is complete. A source
/// that fails does not stop the others, and the result has a message for it. This throws only if every source fails.
/// Only the calling thread uses `ask` and `show`.
[[nodiscard]] Strings scan_in_parallel(const std::shared_ptr<const Workspace>& workspace, const ScanOptions& options,
                                       const AskConsent& ask, ScanTurns& turns, const ShowActivity& show,
                                       const std::stop_token& stop);

}  // namespace fixwright
