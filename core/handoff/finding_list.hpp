#pragma once

#include <string>
#include <vector>

#include "core/locate/statuses.hpp"

namespace fixwright {

/// Some findings as they stand now.
struct FindingList {
  struct Row {
    const Finding& finding;
    Status status;
    std::size_t phase;
    std::size_t line;  ///< In the working file; 0 if there is none.
  };

  const Catalog& catalog;
  std::vector<Row> rows;
};

FindingList list_findings(const RepoState& state, const Catalog& catalog, const Statuses& statuses,
                          const FindingIndexes& findings);

std::string to_json(const FindingList& list, Wording wording);

/// The findings that are neither fixed nor dismissed, as SARIF 2.1.0, at their places in the working files.
std::string to_sarif(const RepoState& state, const FindingList& list);

}  // namespace fixwright
