#pragma once

#include <vector>

#include "core/locate/catalog.hpp"
#include "core/workspace/repo_state.hpp"

namespace fixwright {

/// One for each finding. They are derived from the catalog, the ledger and HEAD, and never stored.
using Statuses = std::vector<Status>;

Statuses statuses_of(const RepoState& state, const Catalog& catalog);

}  // namespace fixwright
