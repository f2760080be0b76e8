#pragma once

#include <mutex>

#include "core/plan/selection.hpp"
#include "core/run/driver.hpp"

namespace fixwright {

/// The changes that fixers have made for previews. A later run commits such a change without calling the fixer again.
struct PreviewCache {
  std::mutex mutex;
  Previews patches;
};

/// Schedules and runs a selection. The summary also has an outcome for each finding that the selection skips.
/// `previews` may be null.
RunResult run_selection(const Catalog& catalog, const Selection& selection, CommitStrategy strategy, RunOptions options,
                        const RunEnvironment& environment, PreviewCache* previews);

}  // namespace fixwright
