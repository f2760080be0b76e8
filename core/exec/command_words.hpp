#pragma once

#include "core/base/strings.hpp"

namespace fixwright {

/// Returns whether `word` is in `words`, a list in which every word has a space on both sides.
bool is_one_of(std::string_view words, std::string_view word);

/// Splits a command into words, roughly. It drops quotes, and the `$(…)` or `$NAME` prefix with which a script finds
/// its own directory or the project's.
Strings shell_words(std::string_view command);

struct SimpleCommand {
  std::string program;  ///< What the command runs: its program, or the script that it passes to an interpreter.
  Strings words;
};

/// Returns the simple commands of a shell script. The script is read heuristically, and never run.
std::vector<SimpleCommand> simple_commands(std::string script);

/// Returns the absolute paths that a `SimpleCommand::program` may stand for, in a script that runs in `cwd` and is
/// stored in `script_directory`.
Strings possible_paths(const std::string& program, const std::string& cwd, const std::string& script_directory);

}  // namespace fixwright
