#pragma once

#include <chrono>

namespace fixwright::mcp {

/// Runs the MCP server on standard input and output until the input ends, and returns the exit status. A call that
/// takes longer than `patience` is answered with `running`.
int serve(std::chrono::seconds patience);

}  // namespace fixwright::mcp
