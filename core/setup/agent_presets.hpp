#pragma once

#include <string>

namespace fixwright {

/// The [[fixer]] table for a coding agent. Throws for a name that it does not know.
std::string agent_config(const std::string& agent);

}  // namespace fixwright
