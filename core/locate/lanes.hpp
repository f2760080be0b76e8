#pragma once

#include <cstddef>
#include <vector>

#include "core/reports/report.hpp"

namespace fixwright {

/// Sorts findings into lanes that share no file, so that each lane can be located on a thread of its own.
/// Gives indexes into `findings`, rising within a lane. `file_of` is equal for two names of one file.
std::vector<std::vector<std::size_t>> lanes_of(const std::vector<ReportedFinding*>& findings,
                                               const std::vector<std::size_t>& file_of);

}  // namespace fixwright
