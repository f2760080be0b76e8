#pragma once

#include <span>

#include "core/identity/match.hpp"
#include "core/workspace/repo_state.hpp"

// A scan stops listing a finding as soon as the user has fixed it in the working file, but HEAD has it until they
// commit. These functions keep the ids of such findings, so that the user can still name them.
namespace fixwright {

/// Stores those findings of an earlier scan whose files have had uncommitted edits since.
void remember_former_findings(const RepoState& state, std::span<const Finding> earlier);

/// Returns the stored findings, each with its id.
FindingAnchors former_findings(const RepoState& state);

}  // namespace fixwright
