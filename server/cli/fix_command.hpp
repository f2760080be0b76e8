#pragma once

#include "core/app/engine.hpp"
#include "server/cli/arguments.hpp"

// The commands that make commits. Each gives its exit status.
namespace fixwright::cli {

int fix(Engine& engine, const Arguments& arguments);
int undo_fixes(Engine& engine, const Arguments& arguments);

}  // namespace fixwright::cli
