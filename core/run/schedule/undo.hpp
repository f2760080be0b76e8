#pragma once

#include <map>

#include "core/run/schedule/schedule.hpp"
#include "core/workspace/layer_overlay.hpp"

namespace fixwright {

/// Returns the schedules that take back the fixes of the findings `ids`, or with no ids those of the last run. Each fix
/// is taken back in the layer that has it, which is the key. `working_text` reads a file as the user sees it.
/// Throws `Error` if there is no such fix.
std::map<Layer, Schedule> schedule_undo(const RepoState& state, const Strings& ids, const ReadText& working_text);

}  // namespace fixwright
