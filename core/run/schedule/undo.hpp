#pragma once

#include "core/run/schedule/schedule.hpp"

namespace fixwright {

/// Takes back the fixes of these findings, or with no ids the last run's, newest first and each as a commit of its own.
/// It points into the ledger of `state`. Throws for an id that has no standing fix.
Schedule schedule_undo(const RepoState& state, const Strings& ids);

}  // namespace fixwright
