#pragma once

#include <string_view>

namespace fixwright {

/// What `init` knows about one tool's command line. Each list is a string of words that are separated by spaces. The
/// lists of flags may have shell patterns.
struct KnownTool {
  std::string_view name;
  std::string_view program;
  std::string_view subcommands;  ///< fixwright runs the first. A project may use any of them.
  std::string_view hooks;        ///< The ids of the pre-commit hooks and GitHub actions that run it.
  /// The files that set the tool up. `FILE#KEY.KEY` stands for a table in such a file.
  std::string_view settings;
  std::string_view flags;  ///< The flags that fixwright adds.
  /// The project's flags that are left out, because they change files or the output, or keep the tool running.
  std::string_view dropped;
  std::string_view dropped_with_value;
  std::string_view with_value;  ///< The project's flags whose value could be mistaken for a path to check.
  /// If there are any, the tool passes on warnings unless it has one of these flags.
  std::string_view against_warnings;
  std::string_view hook_flags;  ///< The flags that the tool's pre-commit hook has by default.
  std::string_view files;       ///< If there are any, the tool is given such files one by one.
  std::string_view paths;       ///< What it checks otherwise, unless the project says.
  bool builds = false;          ///< It compiles the project, which takes too long for `init` to try.
};

/// Returns the row of that name, which must exist.
const KnownTool& known_tool(std::string_view name);

}  // namespace fixwright
