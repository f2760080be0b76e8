#pragma once

#include <string_view>
#include <vector>

#include "core/model/finding.hpp"
#include "core/verify/silencing/suppressions.hpp"

namespace fixwright {

/// Returns whether a type checker reported `finding`. A report in plain text does not name its tool, so the `command`
/// of the finding's source counts too. It is empty if there is no source.
bool is_from_type_checker(const FindingInfo& finding, std::string_view command);

/// Returns the ways in which `patch` gives a type checker less to check, in Python and TypeScript: a type that accepts
/// anything, a cast, a removed annotation or a new stub file. Only tests that are among `finding_files` are looked at.
std::vector<Suppression> weakened_types_in(const Patch& patch, const Strings& finding_files);

}  // namespace fixwright
