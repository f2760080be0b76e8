#pragma once

#include "core/reports/report_builder.hpp"

namespace fixwright {

/// Reads an option in fixwright's own format. If its edits cannot be read, this warns and returns the option as
/// unsupported, so that the other options keep their letters.
ReportedOption read_review_option(Node node, std::string_view default_file, ReportBuilder& builder);

/// Whether the finding has edits or a patch directly, as opposed to inside a list of options.
bool has_edits(Node node);

}  // namespace fixwright
