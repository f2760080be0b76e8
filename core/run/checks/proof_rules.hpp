#pragma once

#include "core/run/checks/prover.hpp"
#include "core/run/stack/candidate.hpp"

namespace fixwright {

/// Decides by the evidence whether `task_result`'s change counts as a fix, and of which findings: it sets the targets,
/// the warnings and the silencings. Without a person to allow those, they refuse. The `left` targets are not its.
std::optional<Refusal> apply_evidence(const ProofResult& proof_result, const Patch& change, bool has_person,
                                      TaskResult& task_result);

Refusal not_fixed(const Targets& left);
Refusal silenced(const Strings& suppressions);

}  // namespace fixwright
