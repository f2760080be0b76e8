#pragma once

#include "core/model/outcome.hpp"
#include "core/run/schedule/schedule.hpp"
#include "core/run/stack/candidate.hpp"

namespace fixwright {

/// Returns one outcome for each finding of a run, in the schedule's order. A selected finding that has no result gets
/// the refusal `unfinished`.
std::vector<Outcome> outcomes_of(const Schedule& schedule, TaskResults results, const Refusal& unfinished);

}  // namespace fixwright
