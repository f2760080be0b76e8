#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "core/reports/logs/working_directories.hpp"
#include "core/reports/report_builder.hpp"

namespace fixwright {

/// Returns the next line without its decoration, or nothing after the last line.
using NextLine = std::function<std::optional<std::string>()>;

/// Reads the findings that tools print as plain text. The lines come from `next_line`; `log` is only searched for signs
/// of which tools ran. Returns whether any finding had one of the fixed shapes, as opposed to fitting the general rule.
bool read_printed_findings(std::string_view log, const NextLine& next_line, WorkingDirectories& directories,
                           ReportBuilder& builder);

}  // namespace fixwright
