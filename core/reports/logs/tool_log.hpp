#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "core/reports/report_builder.hpp"

// Reads a log, which is the mixed output of one or more tools: printed findings, diffs, and embedded reports in JSON,
// XML or YAML.
namespace fixwright {

/// Whether the text starts like JSON or XML.
bool starts_like_data(std::string_view text);

/// Whether the text has an indented line such as `line_no: 3`, which shows records in YAML.
bool has_yaml_position(std::string_view text);

/// Whether the text has a diff or a printed finding outside any Markdown fence. Such a text is a log and not a review.
bool contains_tool_output(std::string_view text);

/// Returns the first line in which a shell or make says that it could not run a tool, or nothing. make's `Error 1` is
/// not one, since it may only mean that a linter has found something.
std::string_view failure_to_run_in(std::string_view text);

/// The structured data found between a log's lines, without colours and timestamps.
struct LogData {
  struct Part {
    std::size_t line = 0;
    std::string text;
  };
  /// All JSON values are in one part, since a report may be many of them.
  std::vector<Part> parts;
  bool has_sure_findings = false;  ///< The log has a diff, or a finding in a fixed shape.
  bool decorated = false;          ///< Some of the data had colours or timestamps.
  bool fenced = false;             ///< Some of the data was inside a Markdown fence.
  /// The first JSON value that is truncated or malformed. Its text is empty if there is none.
  Part broken;
};

/// Adds the log's printed findings and diffs to `builder`, and returns the embedded data for the caller to parse.
///
///     12:00:01 Running the linters              Matches no pattern, and is ignored.
///     12:00:02 a.c:3:5: warning: unused 'x'     Starts a finding (printed_text, line_patterns).
///     12:00:02 a.h:9:1: note: declared here     Becomes a related place of that finding.
///     12:00:03 --- b.py                         Starts a diff, which becomes one finding (diff_report).
///     12:00:03 +++ b.py
///     12:00:03 @@ -1 +1 @@
///     12:00:03 -x=1
///     12:00:03 +x = 1
///     12:00:04 {"findings": [...]}              Is returned in `LogData::parts`.
///
/// Timestamps and colours are removed before a line is examined (core/data/log_lines). Throws if a diff is damaged.
LogData read_log(std::string_view text, ReportBuilder& builder);

}  // namespace fixwright
