#pragma once

#include <vector>

#include "core/model/finding.hpp"

namespace fixwright {

/// Gives a `problem` to each option whose edits are known to break code when taken literally, because the tool's
/// own fixer does more than its report says.
void hold_back_hazards(std::vector<Finding>& findings);

}  // namespace fixwright
