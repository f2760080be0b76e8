#pragma once

#include "core/exec/consent.hpp"
#include "core/workspace/workspace.hpp"

namespace fixwright {

/// Returns the command as one printable line. If that changes the text, a hash is added, so that two different commands
/// never look the same.
std::string display_command(const std::string& command);

/// Returns one line for each command that the repository itself supplies: the commands in the config, and the hooks in
/// the work tree and in HEAD. A line changes whenever its command does, so stored consent no longer matches it.
Strings repository_commands(const Workspace& workspace);

/// Returns a function that asks for consent on its first call, and remembers the answer. `workspace` must outlive it.
AskConsent lazy_consent(const Workspace& workspace, AskToTrust ask);

}  // namespace fixwright
