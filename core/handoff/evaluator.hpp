#pragma once

#include <string>

#include "core/locate/catalog.hpp"
#include "core/model/outcome.hpp"
#include "core/workspace/repo_state.hpp"

// Handing back to an evaluator.
namespace fixwright {

/// The exact words that an evaluator waits for, one line for each evaluation report. Empty if there is none.
std::string evaluator_signal(const Catalog& catalog, const Summary& summary);

/// Notes `lastCorrection` in progress.json for each feature that got a commit, and changes nothing else there.
void record_corrections(const Workspace& workspace, const Catalog& catalog, const Summary& summary);

}  // namespace fixwright
