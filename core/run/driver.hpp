#pragma once

#include <stop_token>
#include <string>

#include "core/model/outcome.hpp"
#include "core/publish/publisher.hpp"
#include "core/run/schedule/schedule.hpp"
#include "core/verify/verdict.hpp"

namespace fixwright {

enum class Purpose : std::uint8_t {
  land,
  preview,  ///< Only works out the diffs. Runs nothing and changes nothing.
  propose,  ///< Runs fixers and checks, each fix alone on HEAD, and commits nothing.
};

std::string new_run_name();

/// What fixers have made for previews, by what they were asked.
using Previews = std::map<std::uint64_t, Patch>;

/// Which of the user's own changes to a finding's files make its fix.
enum class Hunks : std::uint8_t { all, near };

struct RunOptions {
  Purpose purpose = Purpose::land;
  bool committing = true;  ///< Whether the fixes are meant for commits, be it only in a preview.
  int retries = 2;
  std::optional<std::size_t> max_calls;  ///< Of fixers, retries included.
  /// Runs that share a name are one run to `undo`.
  std::string name = new_run_name();
  Hunks hunks = Hunks::all;
  Previews* previews = nullptr;  ///< A proposal adds to them, and a landing takes from them in place of a call.
  Verify verify;                 ///< If set, it stands in for running the checks, on any thread.
};

struct RunResult {
  Summary summary;
  Patch preview;  ///< For a preview or a proposal: what the fixes would do to the working text.
};

/// What a run is given from outside.
struct RunSetting {
  RepoState state;
  const WriteLock* lock;  ///< The one that `state` was read under. Only a preview needs none.
  AskConsent consent;
  Host& host;
  std::stop_token stop;
};

/// Prepares, checks, commits and publishes the schedule, and gives an outcome for each of its findings.
/// Throws `Error`, with nothing changed, if no commit can be made at all. When stopped, it keeps what is finished.
RunResult run(const Schedule& schedule, const RunOptions& options, const RunSetting& setting);

}  // namespace fixwright
