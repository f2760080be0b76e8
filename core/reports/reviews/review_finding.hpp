#pragma once

#include <vector>

#include "core/reports/report_builder.hpp"

namespace fixwright {

/// The settings that apply to every finding of a review. They come from its envelope, the object around the list of
/// findings.
struct ReviewContext {
  std::string tool = "review";
  std::string target;                    ///< The reviewed directory on the author's machine.
  Severity severity = Severity::medium;  ///< The default for a finding that has no severity.
  std::vector<Severity> scope;           ///< Findings of other severities are hidden, unless this is empty.
};

/// Reads a finding in fixwright's own format, or in the team-review and red-team formats that it extends. `versions`
/// are copies of the same finding from several files, and each field is taken from the first copy that has it.
void read_review_finding(const std::vector<Node>& versions, const ReviewContext& context, ReportBuilder& builder);

/// Returns the file that a finding or a location names, under any of the usual keys.
Node file_in(Node object);

}  // namespace fixwright
