#pragma once

#include <optional>
#include <string>

#include "core/exec/process.hpp"
#include "core/reports/report.hpp"

namespace fixwright {

struct CommandReport {
  std::string bytes;  ///< Passing these bytes to `read_report` gives the same report again.
  Report report;
};

/// Reads the report of a command that has finished. The report is empty only if the tool really ran and found nothing.
/// If the tool failed, this throws a message that is meant to follow the command's name, such as "exited with status 2
/// and gave no report". For a command that reports to a file, `written` is what this run wrote there, even if empty.
CommandReport read_command_report(const Exit& exit, std::optional<std::string> written, ReportInfo info,
                                  const std::string& root);

}  // namespace fixwright
