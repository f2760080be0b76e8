#pragma once

#include <future>

#include "core/model/outcome.hpp"
#include "core/run/schedule/schedule.hpp"
#include "core/run/stack/candidate.hpp"

namespace fixwright {

/// The ledger's entries for a candidate that is about to be published. Keeps the texts that they refer to.
/// Many are written on a thread of their own, so the arguments must outlive the result.
std::future<LedgerAddition> records_of(const Candidate& candidate, const RepoState& state, const std::string& run);

/// In the schedule's order. A selected finding that has no ending gets `unfinished`.
std::vector<Outcome> outcomes_of(const Schedule& schedule, TaskResults task_results, const Refusal& unfinished);

}  // namespace fixwright
