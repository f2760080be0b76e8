#pragma once

#include <string_view>

#include "core/reports/report_builder.hpp"

namespace fixwright {

/// Reads a review in Markdown, in which each heading or top-level list item that names a place is a finding.
/// False, with nothing read, if there is none, or if the text holds a report of another kind.
bool read_markdown_review(std::string_view bytes, ReportBuilder& builder);

}  // namespace fixwright
