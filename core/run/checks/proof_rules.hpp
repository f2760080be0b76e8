#pragma once

#include "core/run/checks/prover.hpp"
#include "core/run/stack/candidate.hpp"

namespace fixwright {

/// Decides from the rescans whether `change` counts as a fix, and returns a refusal if it does not.
///
/// This adds warnings and suppressions to `task_result`, and on success replaces its targets with the proved and the
/// unprovable ones. The targets that are still reported are the caller's to retry or refuse. A suppression refuses the
/// change unless `has_person`, which means that someone will be asked to approve it.
std::optional<Refusal> apply_proof_rules(const ProofResult& proof_result, const Patch& change, bool has_person,
                                         TaskResult& task_result);

/// Returns the refusal for targets that their source still reports.
Refusal not_fixed(const Targets& still_reported);
/// Returns the refusal for a change with suppressions that nobody has approved.
Refusal silenced(const Strings& suppressions);

}  // namespace fixwright
