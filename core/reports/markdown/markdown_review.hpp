#pragma once

#include <string_view>

#include "core/reports/report_builder.hpp"

namespace fixwright {

/// Reads a review in Markdown, in which each heading or top-level list item that names a location is a finding. Returns
/// false without reading anything if there is no such finding, or if the text is a log or contains a report in another
/// format.
bool read_markdown_review(std::string_view bytes, ReportBuilder& builder);

/// Counts the places that the prose around a fenced report names, and that none of the report's findings has.
void count_places_in_prose(std::string_view text, ReportBuilder& builder);

}  // namespace fixwright
