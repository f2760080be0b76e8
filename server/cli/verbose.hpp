#pragma once

namespace fixwright::cli {

/// From now on, each command that is run gets a line on standard error, with its directory and time.
void tell_of_commands();

}  // namespace fixwright::cli
