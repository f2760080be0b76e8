#pragma once

#include "core/app/engine.hpp"
#include "server/cli/arguments.hpp"

namespace fixwright::cli {

/// Runs `fixwright list`. Returns the exit status, which with --fail-on is that of the gate.
int list(Engine& engine, const Arguments& arguments);

/// Says why the gate has failed, if it has, and returns the exit status. Throws if it could not be judged.
int report_gate(const std::optional<GateResult>& gate, const Arguments& arguments);

}  // namespace fixwright::cli
