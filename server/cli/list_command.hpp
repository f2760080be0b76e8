#pragma once

#include "core/app/engine.hpp"
#include "server/cli/arguments.hpp"

namespace fixwright::cli {

/// Prints the view's findings that pass the filters, and gives the exit status of the gate.
int list_findings(const View& view, const FindingIndexes& shown, const Arguments& arguments);

}  // namespace fixwright::cli
