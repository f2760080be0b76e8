#pragma once

#include <stop_token>

#include "core/model/outcome.hpp"
#include "core/publish/publisher.hpp"
#include "core/run/options.hpp"
#include "core/run/schedule/schedule.hpp"

namespace fixwright {

struct RunResult {
  Summary summary;
  Patch preview;  ///< For a preview or a proposal, what the fixes would do to the working text.
};

/// The repository that a run works on, and its connections to the user.
struct RunEnvironment {
  RepoState state;
  const WriteLock* lock;  ///< The lock that `state` was read under. It may be null for a preview.
  AskConsent consent;
  Host& host;
  std::stop_token stop;
};

/// Prepares, checks, commits and publishes the schedule, and returns an outcome for each of its findings.
/// Throws `Error`, with nothing changed, if commits are wanted and none can be made. A run that is stopped keeps the
/// fixes that it has finished.
RunResult run(const Schedule& schedule, const RunOptions& options, const RunEnvironment& environment);

}  // namespace fixwright
