#pragma once

#include <string_view>

#include "core/reports/report_builder.hpp"

namespace fixwright::markdown {

/// Whether the text contains a structured report, in a fence or among the prose. That report is read instead, since the
/// prose only repeats it. JSON or YAML that a review quotes from the code is not a report, even if it has such keys.
bool contains_structured_report(std::string_view text, ReportBuilder& builder);

}  // namespace fixwright::markdown
