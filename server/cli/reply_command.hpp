#pragma once

#include "core/app/engine.hpp"
#include "server/cli/arguments.hpp"

namespace fixwright::cli {

/// Runs `fixwright reply`, and returns its exit status.
int reply(Engine& engine, const Arguments& arguments);

}  // namespace fixwright::cli
