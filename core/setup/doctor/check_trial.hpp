#pragma once

#include <stop_token>

#include "core/host/diagnosis.hpp"
#include "core/verify/checkouts.hpp"
#include "core/workspace/repo_state.hpp"

namespace fixwright {

/// Returns committed files that the check applies to, with the most informative ones first. Tests, documentation and
/// examples are left out, unless there is nothing else.
Strings files_to_try(const RepoState& state, const Check& check);

/// Tests that a check passes on HEAD, runs some test, and fails when a file that it covers is broken.
Diagnosis diagnose_check(const RepoState& state, Checkouts& checkouts, const Check& check, const ShowActivity& show,
                         const std::stop_token& stop);

}  // namespace fixwright
