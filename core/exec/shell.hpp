#pragma once

#include <string>

#include "core/config/config.hpp"
#include "core/exec/consent.hpp"
#include "core/exec/process.hpp"

namespace fixwright {

/// Removes the variables that would point a child's git at some other repository than the one it runs in.
Environment without_git_variables();

/// A user's command for `sh -c`, with its time-out and bounded output.
/// `{files}` becomes the shell's own arguments, so no file name is ever read as code.
/// It runs in its `cwd` below `top`, with that project's own tools first on the PATH of `environment`. `files` are from
/// `top`; it gets those below its `cwd`.
Command shell_command(Consent consent, const NamedCommand& named, const std::string& top, const Strings& files = {},
                      Environment environment = {});

inline bool takes_files(const NamedCommand& named) {
  return contains(named.command, "{files}");
}

/// One word for `sh`.
std::string shell_quoted(std::string_view word);

}  // namespace fixwright
