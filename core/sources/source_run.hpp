#pragma once

#include <functional>

#include "core/config/config.hpp"
#include "core/reports/formats.hpp"
#include "core/sources/command_report.hpp"

namespace fixwright {

struct SourceRun {
  std::optional<CommandReport> result;
  std::string problem;  ///< Why there is no result, as a phrase that follows the command's name.
  Exit exit;            ///< How the last command ended.
};

/// Returns the directories that a shell command may change to with `cd` or `make -C`.
Strings directories_entered_by(std::string_view command);

/// Runs a source in the tree at `directory` and reads its report. If `files` are too many for one command line, the
/// source runs once for each batch of them and the reports are joined. `shell` builds the command for one batch.
SourceRun run_source(const Source& source, const Strings& files, const std::string& directory, ReportInfo info,
                     const std::function<Command(const Strings&)>& shell,
                     std::uint64_t max_output_bytes = max_report_size);

/// Returns the run's report. Throws `Error`, with the cause and the command to try, if it has none.
CommandReport require_report(const Source& source, SourceRun run);

}  // namespace fixwright
