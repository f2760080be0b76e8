#pragma once

#include <string_view>
#include <vector>

#include "core/reports/report_builder.hpp"

namespace fixwright {

/// Returns the paths in a `---` line and a `+++` line, without the prefixes or suffixes that tools add to distinguish
/// the two sides, such as `a/` and `b/`.
std::pair<std::string, std::string> names_in_headers(std::string_view old_header, std::string_view new_header);

/// Whether the line counts in the hunk headers have been verified. People and models often get them wrong.
enum class HunkCounts : std::uint8_t { unverified, exact };

/// Returns the edits of a unified diff. Hunks are later located by their text, so wrong line counts do no harm.
/// `default_file` applies to hunks that have no file header. Throws if the diff is malformed, renames a file, or
/// changes a file that is not text.
std::vector<ReportedEdit> read_unified_diff(std::string_view diff, std::string_view default_file,
                                            ReportBuilder& builder, HunkCounts counts = HunkCounts::unverified);

}  // namespace fixwright
