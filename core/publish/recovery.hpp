#pragma once

#include "core/state/journal.hpp"
#include "core/workspace/repo_state.hpp"

namespace fixwright {

/// Completes the publication that a killed run described in `journal`, or does nothing if that run never moved the
/// branch. `write_lock` is the descriptor of the `WriteLock`, which the caller holds.
void finish_interrupted_publication(const RepoState& state, const Journal& journal, int write_lock);

/// Brings one working file to the result of `write`, whether the file is unchanged, has the result already, or has been
/// edited elsewhere since. Returns false if the user's edits are in the way.
bool finish_write(const RepoState& state, const StoredFix& write);

/// Makes the journal's changes to those entries of the repository's index that nobody has changed since.
void apply_index_changes(const Repository& repository, const Journal& journal, int write_lock);

}  // namespace fixwright
