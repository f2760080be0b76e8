#pragma once

#include "server/cli/arguments.hpp"

namespace fixwright::cli {

/// Answers the event of a coding agent that is on standard input. The result is always `exit_ok`, because agents take
/// the status of a refusal as an order to go on working.
int answer_hook(const Arguments& arguments);

}  // namespace fixwright::cli
