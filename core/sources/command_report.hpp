#pragma once

#include <optional>
#include <string>

#include "core/exec/process.hpp"
#include "core/reports/report.hpp"

namespace fixwright {

struct CommandReport {
  std::string bytes;  ///< From which `read_report` gives the same again.
  Report report;
};

/// The report of a command that has ended. It has no findings only if the tool really looked and found none.
/// Otherwise this throws, with words that follow the command's name: "exited with status 2 and gave no report".
/// `written` is for a command that reports to a file: what this run wrote there, if only nothing.
CommandReport read_command_report(const Exit& exit, std::optional<std::string> written, ReportInfo info,
                                  const std::string& root);

}  // namespace fixwright
