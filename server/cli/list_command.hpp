#pragma once

#include "core/app/engine.hpp"
#include "server/cli/arguments.hpp"

namespace fixwright::cli {

/// Prints the view's findings that pass the filters, and gives the exit status of the gate.
int print_and_gate(const FindingsSnapshot& view, const FindingIndexes& shown, const Arguments& arguments);

}  // namespace fixwright::cli
