#pragma once

#include <deque>

#include "core/run/schedule/task.hpp"

namespace fixwright {

/// All that a run is to do. It points into the catalog and the selection that it was made from.
struct Schedule {
  std::deque<Task> tasks;
  std::vector<CommitUnit> units;  ///< In the order in which they land.
  std::span<const Finding> findings;
  std::optional<Policy> policy;  ///< If one made the unattended choices, they must keep its constraints.
  Strings evaluation_files;      ///< What a fix is judged by, and so may not change.
};

/// With `one_unit`, all tasks go together whatever the strategy.
Schedule make_schedule(const Catalog& catalog, const Selection& selection, const Workspace& workspace,
                       CommitStrategy strategy, bool one_unit);

}  // namespace fixwright
