#pragma once

#include "server/cli/arguments.hpp"

namespace fixwright::cli {

/// Runs the command. `lsp` and `mcp` return their exit status, and every other command ends the program itself.
int run_command(Arguments arguments);

}  // namespace fixwright::cli
