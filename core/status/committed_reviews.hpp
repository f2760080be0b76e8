#pragma once

#include "core/status/statuses.hpp"

namespace fixwright {

/// Returns the review comments that a commit's trailer shows to be fixed, although `statuses` does not, as in a clone
/// whose ledger lacks the fix. A linter's finding needs no such help, because the next scan settles it.
///
/// A trailer holds only an id, and another review may use RF-001 too. So for an id of the report's own, the commit must
/// change the finding's file, and either quote its title or contain this very report.
FindingIndexes fixed_by_trailers(const RepoState& state, const Catalog& catalog, const Statuses& statuses);

}  // namespace fixwright
