#pragma once

#include "server/cli/arguments.hpp"

// The commands that make commits. Each gives its exit status.
namespace fixwright::cli {

int fix(Project& project, const Arguments& arguments);
int undo_fixes(Project& project, const Arguments& arguments);

void scan_with_status(Project& project);

}  // namespace fixwright::cli
