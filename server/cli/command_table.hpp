#pragma once

#include <CLI/CLI.hpp>

#include "server/cli/arguments.hpp"

namespace fixwright::cli {

/// Adds every command to `app`, with its options and its help. Parsing then stores their values in `arguments`.
void define_commands(CLI::App& app, Arguments& arguments);

}  // namespace fixwright::cli
