#pragma once

#include "core/app/engine.hpp"
#include "server/cli/arguments.hpp"

// The commands that make commits.
namespace fixwright::cli {

/// Prints the result of a run, and returns the exit status. `signal` is what an evaluator waits for, if one does.
int print_summary(const Summary& summary, const std::string& signal, const Arguments& arguments);

/// Runs `fixwright fix`, and ends the program with its exit status.
int fix(Engine& engine, const Arguments& arguments);
/// Runs `fixwright undo`, and returns its exit status.
int undo_fixes(Engine& engine, const Arguments& arguments);

}  // namespace fixwright::cli
