#pragma once

#include <optional>
#include <stop_token>

#include "core/run/checks/checker.hpp"
#include "core/run/checks/lookahead.hpp"
#include "core/run/checks/prover.hpp"
#include "core/run/commit/committer.hpp"
#include "core/run/fixes/fix_provider.hpp"
#include "core/run/options.hpp"

namespace fixwright {

/// The parts of a run that preparing a candidate needs. The driver owns all of them.
struct RunContext {
  const Schedule& schedule;
  const RunOptions& options;
  Stack& stack;
  FixProvider& provider;
  FixerCalls& calls;
  Checkouts& checkouts;
  Prover& prover;
  Rescans& rescans;
  Checker& checker;
  Lookahead& lookahead;
  std::optional<Committer>& committer;  ///< Empty if the run makes no commits.
  Host& host;
  ShowActivity show;
  std::stop_token stop;

  const Config& config() const { return stack.state().workspace().config; }
};

}  // namespace fixwright
