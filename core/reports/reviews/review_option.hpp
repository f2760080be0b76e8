#pragma once

#include <initializer_list>
#include <string_view>

#include "core/reports/report_builder.hpp"

namespace fixwright {

/// Reads an option in fixwright's own format. If its edits cannot be read, this warns and returns the option as
/// unsupported, so that the other options keep their letters.
ReportedOption read_review_option(Node node, std::string_view default_file, ReportBuilder& builder);

/// Whether the finding has edits or a patch directly, as opposed to inside a list of options.
bool has_edits(Node node);

/// Returns the value of the first of these keys that is present and not null.
Node first_of(Node object, std::initializer_list<std::string_view> keys);

}  // namespace fixwright
