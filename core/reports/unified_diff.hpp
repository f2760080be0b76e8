#pragma once

#include <string_view>
#include <vector>

#include "core/reports/reading.hpp"

namespace fixwright {

/// The edits of a unified diff. Hunks are found by their text, so wrong line counts do no harm.
/// `default_file` is for hunks that come without a header. Throws with the line for what is no diff.
std::vector<ReportedEdit> read_unified_diff(std::string_view diff, std::string_view default_file, Reading& reading);

}  // namespace fixwright
