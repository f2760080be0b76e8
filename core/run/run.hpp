#pragma once

#include <optional>
#include <stop_token>

#include "core/locate/project.hpp"
#include "core/model/outcome.hpp"
#include "core/plan/selection.hpp"
#include "core/publish/host.hpp"
#include "core/publish/publisher.hpp"

namespace fixwright {

enum class Purpose : std::uint8_t {
  land,
  preview,  ///< Only works out the diffs. Runs nothing and changes nothing.
  propose,  ///< Runs fixers and checks, each fix alone on HEAD, and commits nothing.
};

std::string new_run_name();

struct RunOptions {
  Purpose purpose = Purpose::land;
  CommitStrategy strategy = CommitStrategy::per_fix;
  int retries = 2;
  StepObserver before_step;
  /// Runs that share a name are one run to `undo`.
  std::string name = new_run_name();
};

struct RunResult {
  Summary summary;
  Patch preview;  ///< For a preview or a proposal: what the fixes would do to the working text.
};

/// Prepares, checks, commits and publishes the selection. Both front ends do all their fixing through this.
/// Throws `Error`, with nothing changed, if no commit can be made at all. When stopped, it keeps what is finished.
RunResult run(Project& project, const Catalog& catalog, const Selection& selection, const RunOptions& options,
              Host& host, const std::stop_token& stop);

/// Throws unless commits can be made now, and gives who would make them.
Identity require_committable(Project& project);

}  // namespace fixwright
