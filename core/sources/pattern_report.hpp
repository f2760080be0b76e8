#pragma once

#include "core/config/config.hpp"
#include "core/sources/command_report.hpp"

namespace fixwright {

/// Like `read_command_report`, for a source with a `pattern`. The returned bytes are the matching lines as rdjson, so a
/// stored scan still reads the same after the pattern has changed.
CommandReport read_pattern_report(const Source& source, const Exit& exit, const std::optional<std::string>& written,
                                  ReportInfo info, const std::string& root);

}  // namespace fixwright
