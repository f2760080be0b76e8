#pragma once

#include <vector>

#include "core/locate/catalog.hpp"
#include "core/workspace/repo_state.hpp"

namespace fixwright {

/// Holds a status for each finding of a catalog. Statuses are never stored: they are derived from the ledger, HEAD and
/// its history, the working files and the dismissals.
using Statuses = std::vector<Status>;

Statuses statuses_of(const RepoState& state, const Catalog& catalog);

}  // namespace fixwright
