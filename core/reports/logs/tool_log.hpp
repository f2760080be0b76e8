#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "core/reports/report_builder.hpp"

// What one tool or several have printed: lines for people, diffs, and reports in JSON, XML or YAML.
namespace fixwright {

/// Whether it starts as JSON or XML does.
bool opens_as_data(std::string_view text);

/// Whether it has a diff or a tool's finding outside any fence, and so is no review.
bool shows_tools_output(std::string_view text);

/// The reports that stand among a log's lines, undressed.
struct LogData {
  struct Part {
    std::size_t line = 0;
    std::string text;
  };
  /// All JSON values are in one part, since a report may be many of them.
  std::vector<Part> parts;
  bool decorated = false;
  bool fenced = false;
  /// JSON that does not end as it should.
  Part broken;
};

/// Reads the findings of the lines and the diffs, and gives the rest.
LogData read_log(std::string_view text, ReportBuilder& builder);

/// The report's findings from `first_of_data` on came from `LogData`. Takes out the earlier ones that only repeat
/// them, as when a tool writes both forms, or that are about the tool's own files.
void drop_repeated_lines(Report& report, std::size_t first_of_data);

}  // namespace fixwright
