#pragma once

#include <string>

#include "core/data/node.hpp"
#include "core/reports/report.hpp"

// The steps in reading a fix that several formats share.
namespace fixwright {

/// Returns the text of an edit's member `key`. Throws if it is missing, since treating it as empty would delete code.
std::string replacement_text(Node value, std::string_view key = "text");

/// Adds `option` to the finding. Some tools list alternative fixes as the edits of a single fix. So if all the edits
/// replace the same non-empty range and their texts differ, each edit becomes a separate manual option.
void add_option_or_alternatives(ReportedOption option, ReportedFinding& finding);

}  // namespace fixwright
