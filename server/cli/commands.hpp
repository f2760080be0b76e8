#pragma once

#include "server/cli/arguments.hpp"

namespace fixwright::cli {

/// Gives the exit status. Throws `Error` for bad input or a refusal.
int run_command(Arguments arguments);

}  // namespace fixwright::cli
