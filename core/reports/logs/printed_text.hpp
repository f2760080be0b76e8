#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "core/reports/report_builder.hpp"

namespace fixwright {

/// Gives undressed lines, and nothing after the last.
using NextLine = std::function<std::optional<std::string>()>;

/// Reads what tools print for people. `log` is only searched for signs of which tools ran.
void read_printed_findings(std::string_view log, const NextLine& next_line, ReportBuilder& builder);

}  // namespace fixwright
