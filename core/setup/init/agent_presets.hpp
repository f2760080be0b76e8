#pragma once

#include <string>

namespace fixwright {

/// Returns the [[fixer]] table for a coding agent. Throws if there is no preset with that name.
std::string agent_config(const std::string& agent);

}  // namespace fixwright
