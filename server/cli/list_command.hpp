#pragma once

#include "core/app/engine.hpp"
#include "server/cli/arguments.hpp"

namespace fixwright::cli {

/// Runs `fixwright list`. Returns the exit status, which with --fail-on is that of the gate.
int list(Engine& engine, const Arguments& arguments);

}  // namespace fixwright::cli
