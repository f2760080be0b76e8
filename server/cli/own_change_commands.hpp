#pragma once

#include "core/app/engine.hpp"
#include "server/cli/arguments.hpp"

// These commands serve a person or an agent who fixes a finding by hand. Each returns the exit status.
namespace fixwright::cli {

int show(Engine& engine, const Arguments& arguments);
int verify(Engine& engine, const Arguments& arguments);
int commit(Engine& engine, const Arguments& arguments);
int log_fixes(Engine& engine, const Arguments& arguments);

}  // namespace fixwright::cli
