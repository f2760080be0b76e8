#pragma once

#include <cstddef>
#include <vector>

#include "core/reports/report.hpp"

namespace fixwright {

/// Indexes of findings, in ascending order.
using FindingGroup = std::vector<std::size_t>;

struct Partition {
  std::vector<FindingGroup> parallel;  ///< No two groups share a file, so each can be located on its own thread.
  FindingGroup in_order;  ///< These may insert text. Insertions are ranked in the report's order, by one thread.
};

/// Splits a report's findings for locating them in parallel. `file_of` maps all spellings of a file to one number.
Partition partition_by_file(const std::vector<ReportedFinding*>& findings, const std::vector<std::size_t>& file_of);

}  // namespace fixwright
