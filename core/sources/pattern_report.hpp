#pragma once

#include "core/config/config.hpp"
#include "core/sources/command_report.hpp"

namespace fixwright {

/// As `read_command_report`, for a source with a `pattern`. The bytes that it gives are the matches as rdjson, so a
/// stored scan reads the same whatever becomes of the pattern.
CommandReport read_pattern_report(const Source& source, const Exit& exit, const std::optional<std::string>& written,
                                  ReportInfo info, const std::string& root);

}  // namespace fixwright
