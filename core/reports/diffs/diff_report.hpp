#pragma once

#include <string_view>

#include "core/reports/diffs/unified_diff.hpp"
#include "core/reports/logs/log_lines.hpp"

// Diffs that are findings in themselves, such as the output of `black --diff`.
namespace fixwright {

/// Whether the diff of a file starts at the next line.
bool at_diff(LogLines lines);

/// Consumes the diff of one file and adds it as a single finding, since a file's hunks may depend on each other. Throws
/// if the diff is truncated or its line counts are wrong.
void take_diff(LogLines& lines, ReportBuilder& builder);

/// Checks a line that comes after a diff but is not part of one. Throws if the line is a fragment of a damaged diff,
/// and warns if it reports a change that the diff does not show.
void check_line_after_diff(std::string_view line, const LogLines& lines, ReportBuilder& builder);

/// Adds one finding with `diff` as its fix. `path` is the file for hunks that have no header, and for the finding if
/// the diff cannot be read. `verbatim` is copied to each edit.
void add_diff_finding(std::string_view diff, std::string_view path, bool verbatim, ReportBuilder& builder,
                      HunkCounts counts = HunkCounts::unverified);

}  // namespace fixwright
