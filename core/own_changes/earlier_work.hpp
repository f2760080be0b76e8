#pragma once

#include "core/text/patch.hpp"
#include "core/workspace/repo_state.hpp"

namespace fixwright {

/// `patch` leads from HEAD to the working files that a coding agent wants to commit. This takes out of it the changes
/// that were uncommitted already when the agent's turn began, because those are the user's. Throws `Error` if the two
/// cannot be separated. If no hook has recorded a turn, the patch stays as it is.
void leave_out_earlier_work(const RepoState& state, Patch& patch);

}  // namespace fixwright
