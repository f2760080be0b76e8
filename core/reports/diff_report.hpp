#pragma once

#include "core/data/unified_diff.hpp"
#include "core/reports/report_builder.hpp"

// Turns diffs into edits, and into findings where they stand alone, as the output of `black --diff` does.
namespace fixwright {

/// Returns the edits of a diff that a person or a model wrote. Hunks are later located by their text, so wrong line
/// counts do no harm. Throws if the diff is malformed, renames a file, or changes a file that is not text.
std::vector<ReportedEdit> read_unified_diff(std::string_view diff, std::string_view default_file,
                                            ReportBuilder& builder);

/// Whether the diff of a file starts at the next line.
bool at_diff(LogLines lines);

/// Consumes the diff of one file and adds it as a single finding, since a file's hunks may depend on each other. Throws
/// if the diff is truncated or its line counts are wrong.
void take_diff(LogLines& lines, ReportBuilder& builder);

/// Checks a line that comes after a diff but is not part of one. Throws if the line is a fragment of a damaged diff,
/// and warns if it reports a change that the diff does not show.
void check_line_after_diff(std::string_view line, const LogLines& lines, ReportBuilder& builder);

/// Adds one finding whose fix is the edits of a diff. `path` is its file if they cannot be read.
void add_diff_finding(std::string_view path, const ReadEdits& read_edits, ReportBuilder& builder);

}  // namespace fixwright
