#pragma once

#include "core/run/prepare/candidate_formatter.hpp"

namespace fixwright {

/// Starts the checks and rescans of `task` and of the tasks after it on the workers, on the assumption that each
/// passes. `mode` is that of the checks which `task` is about to get, or empty for all checks.
void start_checks_early(const RunContext& run, CandidateFormatter& formatter, const Task* task,
                        std::optional<CheckMode> mode, const KnownFailures& failures);

}  // namespace fixwright
