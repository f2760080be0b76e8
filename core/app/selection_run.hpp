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

/// How the fixes of HEAD's findings are divided into commits.
struct Committing {
  CommitStrategy strategy = CommitStrategy::per_fix;
  std::string new_since;  ///< For `CommitStrategy::fixup`, the revision that the branch started from.
};

/// Schedules and runs a selection. The summary also has an outcome for each finding that the selection skips.
/// `previews` may be null.
///
/// Unless the options' base is the index, this takes up to two runs: the fixes of HEAD's findings are committed, and
/// then those of findings in uncommitted work are made in place.
RunResult run_selection(const Catalog& catalog, Selection selection, const Committing& committing, RunOptions options,
                        const RunEnvironment& environment, PreviewCache* previews);

/// Takes back the fixes of the findings `ids`, or with no ids those of the last run.
Summary run_undo(const Strings& ids, RunOptions options, const RunEnvironment& environment);

}  // namespace fixwright
