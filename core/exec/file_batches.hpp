#pragma once

#include <functional>
#include <vector>

#include "core/config/config.hpp"
#include "core/exec/process.hpp"

namespace fixwright {

/// Returns the files for each run of a command, split so that every batch fits into one command line.
/// A command without `{files}` gets one empty batch. A command with `{files}` gets no batch if there are no files,
/// since it would then wait for input or work on the whole repository.
std::vector<Strings> file_batches(const NamedCommand& named, const Strings& files);

/// Runs a command once for each of its `file_batches`, and stops at the first run that fails. `make_command` builds the
/// command for one batch, and the time-out applies to each run. Returns the last run's exit, or success if none ran.
Exit execute_in_batches(const NamedCommand& named, const Strings& files,
                        const std::function<Command(const Strings& batch)>& make_command);

}  // namespace fixwright
