#pragma once

#include <string>

#include "core/config/config.hpp"
#include "core/exec/consent.hpp"
#include "core/exec/process.hpp"

namespace fixwright {

/// Returns changes that remove the variables that could point a child's git at another repository than the one that it
/// runs in.
Environment without_git_variables();

/// Builds the `sh -c` command for a configured command, with its timeout and with limits on its output.
///
/// The command runs in `named.cwd` below `root`. That project's own tools come first on the PATH.
/// `files` are relative to `root`. The command receives the ones below its `cwd`, relative to that directory.
///
/// `{files}` becomes `"$@"` and the files become the shell's arguments, so a file name is never parsed as shell code.
Command shell_command(Consent consent, const NamedCommand& named, const std::string& root, const Strings& files = {},
                      Environment environment = {});

inline bool takes_files(const NamedCommand& named) {
  return contains(named.command, "{files}");
}

/// Quotes `word` so that `sh` reads it as a single literal word.
std::string shell_quoted(std::string_view word);

}  // namespace fixwright
