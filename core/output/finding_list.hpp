#pragma once

#include <string>
#include <vector>

#include "core/status/statuses.hpp"

namespace fixwright {

/// Some findings as they stand now.
struct FindingList {
  struct Row {
    const Finding& finding;
    Status status;
    std::size_t phase;
    std::size_t line;  ///< In the working file; 0 if there is none.

    /// Neither fixed nor dismissed. Of a stale finding only the fix is known to be out of date.
    bool is_pending() const { return status == Status::open || status == Status::stale; }
  };

  const Catalog& catalog;
  std::vector<Row> rows;
};

FindingList list_findings(const RepoState& state, const Catalog& catalog, const Statuses& statuses,
                          const FindingIndexes& findings);

std::string to_json(const FindingList& list, HintRenderer render_hint);

}  // namespace fixwright
