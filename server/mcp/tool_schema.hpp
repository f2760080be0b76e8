#pragma once

#include "server/mcp/tools.hpp"

namespace fixwright::mcp {

/// Returns the tool's entry for `tools/list`.
Json tool_definition(const Tool& tool);

/// Returns the arguments without those that are null, and with a single string made into a list where a list is
/// expected. Throws `Error` for an unknown, missing or mistyped one, since a filter that is ignored would widen a fix.
Json check_arguments(const Tool& tool, const Json& given);

}  // namespace fixwright::mcp
