#pragma once

#include <string_view>
#include <vector>

#include "core/reports/report_builder.hpp"

namespace fixwright {

struct HunkSpan {
  std::int64_t start = 0;
  std::int64_t count = -1;  ///< Negative if the header does not say.
};

/// One side of a hunk's header. `sign` is " -" or " +".
HunkSpan span_after(std::string_view header, std::string_view sign);

/// The paths in a `---` and a `+++` line, without what tools add to tell the two sides apart.
std::pair<std::string, std::string> names_in_headers(std::string_view old_header, std::string_view new_header);

/// Whether the hunks' headers are known to count their lines rightly.
enum class HunkCounts : std::uint8_t { doubtful, exact };

/// The edits of a unified diff. Hunks are found by their text, so wrong line counts do no harm.
/// `default_file` is for hunks that come without a header. Throws with the line for what is no diff.
std::vector<ReportedEdit> read_unified_diff(std::string_view diff, std::string_view default_file,
                                            ReportBuilder& builder, HunkCounts counts = HunkCounts::doubtful);

}  // namespace fixwright
