#pragma once

#include "core/app/engine_call.hpp"
#include "core/app/selecting.hpp"
#include "core/app/selection_run.hpp"

namespace fixwright {

/// The body of `Engine::fix`. Each round scans, loads, filters, selects and runs. The hand-off files are written after
/// the last round.
FixResult fix_findings(const EngineCall& call, const FixRequest& request, SelectionInputs inputs,
                       PreviewCache& previews, ScanTurns& scan_turns);

}  // namespace fixwright
