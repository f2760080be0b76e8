#pragma once

#include <initializer_list>
#include <string_view>

#include "core/reports/report_builder.hpp"

namespace fixwright {

/// Reads an option of our own format. One whose edits cannot be read is kept and held back, with a warning, so that
/// the other options keep their letters.
ReportedOption read_review_option(Node node, std::string_view default_file, ReportBuilder& builder);

/// Whether a finding holds its one fix itself, with no list of options.
bool has_edits(Node node);

/// The value of the first of these keys that has one.
Node first_of(Node object, std::initializer_list<std::string_view> keys);

}  // namespace fixwright
