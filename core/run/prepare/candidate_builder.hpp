#pragma once

#include <span>
#include <unordered_map>

#include "core/run/prepare/run_context.hpp"

namespace fixwright {

using Tasks = std::span<const Task* const>;

/// The tasks that have already failed at their place in the stack, so that they are refused without another try.
using KnownFailures = std::unordered_map<const Task*, SharedRefusal>;

/// Whether a candidate is meant to land, or is only built so that its checks can start early.
enum class Intent : std::uint8_t { real, speculative };

/// Moves the output of a failed command from `refusal` to a log file, which the returned refusal names.
SharedRefusal with_log(const StateDirectory& state, const Task& task, Refusal refusal);

/// Gets each task its fix, and composes those fixes on top of the stack. It runs no formatter and no check.
Candidate build_candidate(const RunContext& run, Tasks tasks, const KnownFailures& failures,
                          Intent intent = Intent::real);

/// Makes `patch` the candidate's change to the base, after a formatter or a hook has rewritten the fixes. Refuses,
/// and leaves the candidate as it was, if the patch overlaps the user's changes.
std::optional<Refusal> replace_patch(const RunContext& run, Candidate& candidate, const Patch& patch);

}  // namespace fixwright
