#pragma once

#include "core/sources/scanning.hpp"

namespace fixwright {

/// An editor runs for days, so a source that prints without end must be stopped before it has taken much memory.
inline constexpr std::uint64_t max_output_bytes_in_editor = 256U << 20U;

/// Runs all sources at once, and stores each report as soon as it is complete, so that a source which hangs or fails
/// holds up no other. Once all have ended, this throws if any has failed. Only the calling thread uses `ask` and
/// `show`.
void scan_in_parallel(const std::shared_ptr<const Workspace>& workspace, const AskConsent& ask, ScanTurns& turns,
                      const ShowActivity& show, const std::stop_token& stop);

}  // namespace fixwright
