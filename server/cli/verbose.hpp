#pragma once

namespace fixwright::cli {

/// From now on, each command that is run gets a line on standard error, with its folder and time.
void tell_of_commands();

}  // namespace fixwright::cli
