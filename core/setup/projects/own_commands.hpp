#pragma once

#include <string>
#include <vector>

#include "core/setup/projects/projects.hpp"
#include "core/setup/projects/shell_script.hpp"

// A project says how it runs its tools in its scripts, tasks, hooks and CI. These functions read those commands.
namespace fixwright {

struct OwnCommand {
  std::string origin;  ///< Where it is written, such as "`lint` in package.json".
  /// The program, without a directory or a launcher such as `npx` or `uv run`. For a hook, this is its id.
  std::string program;
  ShellWords assignments;
  ShellWords arguments;
  /// Whether it can be copied: it checks the project, runs in the project's directory, and depends on no variable.
  bool can_follow = false;
  /// It is a hook of pre-commit or an action of GitHub, so it has an id in place of a program.
  bool is_hook = false;
  /// The regular expressions with which pre-commit chooses the files. A path must match all of the first kind.
  Strings included;
  Strings excluded;
};

/// Returns the commands of the project and of the repository root. Those that say best how the project is checked come
/// first.
std::vector<OwnCommand> own_commands(const Project& project);

/// Describes the words of a simple command. The result has no origin.
OwnCommand own_command_of(const ShellWords& words);

/// Returns what a script of package.json runs, with its `pre` and `post` scripts and the scripts that it starts.
ShellScript expanded_script(const Project& project, const std::string& name);

}  // namespace fixwright
