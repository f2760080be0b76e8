#pragma once

#include "core/gate/base_checkout.hpp"
#include "core/plan/selection.hpp"

// These functions turn what the user or an agent has changed into a selection for a run.
namespace fixwright {

/// Returns the staged changes as a patch of HEAD.
Patch staged_patch(const RepoState& state);
/// Returns the changes to the working files `paths` as a patch of HEAD.
Patch working_patch(const RepoState& state, const Strings& paths);

/// Selects the `named` findings, and each other finding that a source no longer reports with the fix, to be committed
/// together. Throws `Error` if nothing would be selected.
Selection select_own_fix(const RepoState& state, const Catalog& catalog, const FindingIndexes& named, OwnFix fix,
                         BaseCheckout& checkout);

}  // namespace fixwright
