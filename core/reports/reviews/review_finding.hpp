#pragma once

#include <vector>

#include "core/reports/report_builder.hpp"

namespace fixwright {

/// What a review's envelope adds to each of its findings.
struct ReviewContext {
  std::string tool = "review";
  std::string target;                    ///< The reviewed directory on the author's machine.
  Severity severity = Severity::medium;  ///< For a finding that names none.
  std::vector<Severity> scope;           ///< Empty for all.
};

/// Reads a finding of our own format, or of the team-review and red-team shapes that it extends.
/// `versions` are the same finding in several files; a field is taken from the first that has it.
void read_review_finding(const std::vector<Node>& versions, const ReviewContext& context, ReportBuilder& builder);

/// What a finding or a location names as its file, under any of the usual keys.
Node file_in(Node object);

}  // namespace fixwright
