#pragma once

#include <string_view>

#include "core/reports/diffs/unified_diff.hpp"
#include "core/reports/logs/log_lines.hpp"

namespace fixwright {

/// Whether the diff of a file starts at the next line.
bool at_diff(LogLines lines);

/// Takes that diff, as one finding, since a file's hunks may need one another. Throws if it is cut off.
void take_diff(LogLines& lines, ReportBuilder& builder);

/// For a line that follows a diff and is in none. Throws if it is the remnant of one.
void check_beside_diff(std::string_view line, const LogLines& lines, ReportBuilder& builder);

/// One finding, with `diff` as its fix. `path` is for a diff that cannot be applied.
void add_diff_finding(std::string_view diff, std::string_view path, bool verbatim, ReportBuilder& builder,
                      HunkCounts counts = HunkCounts::doubtful);

}  // namespace fixwright
