#pragma once

#include <cstddef>
#include <vector>

#include "core/reports/report.hpp"

namespace fixwright {

/// Rising indexes of findings.
using Lane = std::vector<std::size_t>;

struct Lanes {
  std::vector<Lane> parallel;  ///< They share no file, so each can be located on a thread of its own.
  Lane in_order;               ///< Findings that may insert text, since insertions are ranked by the report's order.
};

/// `file_of` is equal for two names of one file.
Lanes lanes_of(const std::vector<ReportedFinding*>& findings, const std::vector<std::size_t>& file_of);

}  // namespace fixwright
