#pragma once

#include "core/gate/base_checkout.hpp"
#include "core/locate/catalog.hpp"
#include "core/text/patch.hpp"
#include "core/workspace/repo_state.hpp"

namespace fixwright {

/// Returns those of `findings` that HEAD lacks, and that the work tree had already when a coding agent's turn began.
/// They are in the user's unfinished work. This may take scans, and returns none if no hook has recorded a turn.
FindingIndexes findings_of_earlier_work(const RepoState& state, const Catalog& catalog, FindingIndexes findings,
                                        BaseCheckout& checkout);

/// `patch` leads from HEAD to the working files that a coding agent wants to commit. This takes out of it the changes
/// that were uncommitted already when the agent's turn began, because those are the user's. Throws `Error` if the two
/// cannot be separated. If no hook has recorded a turn, the patch stays as it is.
void leave_out_earlier_work(const RepoState& state, Patch& patch);

}  // namespace fixwright
