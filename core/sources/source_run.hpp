#pragma once

#include <functional>

#include "core/config/config.hpp"
#include "core/sources/command_report.hpp"

namespace fixwright {

struct SourceRun {
  std::optional<CommandReport> result;
  std::string problem;  ///< Without a result, words that follow the command's name.
  Exit exit;            ///< Of its last command.
};

/// Runs a command that reports findings in `directory`, as often as it takes to give it all `files` for `{files}`.
/// `shell` makes the command for some of them.
SourceRun run_source(const Source& source, const Strings& files, const std::string& directory, const ReportInfo& info,
                     const std::function<Command(const Strings&)>& shell);

}  // namespace fixwright
