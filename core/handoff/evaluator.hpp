#pragma once

#include <string>

#include "core/locate/catalog.hpp"
#include "core/model/outcome.hpp"
#include "core/workspace/repo_state.hpp"

// An evaluator is an outside tool that writes an evaluation report, and evaluates the feature again once it is fixed.
namespace fixwright {

/// Returns the exact text that an evaluator waits for: one line for each evaluation report in the catalog.
std::string evaluator_signal(const Catalog& catalog, const Summary& summary);

/// Writes `lastCorrection` in progress.json for each feature that got a commit, and changes nothing else there.
void record_corrections(const Workspace& workspace, const Catalog& catalog, const Summary& summary);

}  // namespace fixwright
