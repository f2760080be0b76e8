#pragma once

#include "core/exec/consent.hpp"
#include "core/workspace/workspace.hpp"

namespace fixwright {

/// The commands that the repository itself supplies, one to a line: the config's, and hooks in the work tree.
/// A line changes when its command does.
Strings repository_commands(const Workspace& workspace);

/// `workspace` must outlive the result.
AskConsent consent_at_first_need(const Workspace& workspace, AskToTrust ask);

}  // namespace fixwright
