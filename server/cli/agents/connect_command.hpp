#pragma once

#include "core/app/engine.hpp"
#include "server/cli/arguments.hpp"

namespace fixwright::cli {

int connect_to_agent(Engine& engine, const Arguments& arguments);

}  // namespace fixwright::cli
