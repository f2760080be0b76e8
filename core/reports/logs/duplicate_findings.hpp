#pragma once

#include <cstddef>

#include "core/reports/report.hpp"

namespace fixwright {

/// Removes redundant findings from a log that has both printed findings and an embedded report. The findings before
/// index `first_embedded` must be the printed ones. A printed finding is removed if an embedded finding repeats it,
/// as when a tool writes both forms, or if it is in a dependency's file. Findings made from diffs are always kept.
void drop_duplicate_printed_findings(Report& report, std::size_t first_embedded);

}  // namespace fixwright
