#pragma once

#include "core/run/schedule/schedule.hpp"

namespace fixwright {

/// Schedules a revert of the fixes of these findings, or with no ids of the last run's fixes. The newest fix is first,
/// and each gets a commit of its own. The schedule points into the ledger of `state`. Throws for an id that has no fix
/// in effect.
Schedule schedule_undo(const RepoState& state, const Strings& ids);

}  // namespace fixwright
