#pragma once

namespace fixwright::cli {

/// Makes each child process from here on print a line on standard error, with its command, directory and duration.
void log_commands();

}  // namespace fixwright::cli
