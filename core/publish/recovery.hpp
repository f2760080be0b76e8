#pragma once

#include <stop_token>

#include "core/locate/project.hpp"

namespace fixwright {

/// Waits until no other fixwright is changing this work tree, and keeps it so while `project` lives.
/// Then finishes whatever a killed run left half done. Throws if stopped while waiting.
void take_turn(Project& project, const std::stop_token& stop);

/// For commands that only look: finishes what a killed run left, unless a run is under way.
void recover_if_idle(Project& project);

/// Brings one working file to the result of `write`, whether it is still as it was, is done already, or has been
/// edited elsewhere since. False if the user's edits are in the way.
bool finish_write(Project& project, const StoredFix& write);

}  // namespace fixwright
