#pragma once

#include <algorithm>
#include <map>
#include <unordered_map>

#include "core/run/checks/checker.hpp"
#include "core/run/checks/lookahead.hpp"
#include "core/run/checks/prover.hpp"
#include "core/run/commit/committer.hpp"
#include "core/run/fixes/fix_provider.hpp"
#include "core/verify/formatting.hpp"

namespace fixwright {

/// Tasks that are known to fail where they would go.
using KnownFailures = std::unordered_map<const Task*, SharedRefusal>;

/// Whether all checks run on the unit itself, since someone needs to hear at once what fails.
inline bool is_checked_alone(const CommitUnit& unit) {
  return std::ranges::any_of(unit, &Task::needs_proof);
}

/// Turns a unit into a checked commit on top of the stack, and leaves the stack as it was.
class Preparer {
public:
  /// All of it is the driver's.
  struct Tools {
    const Schedule& schedule;
    Purpose purpose;
    Stack& stack;
    FixProvider& provider;
    FixerCalls& calls;
    Checkouts& checkouts;
    Prover& prover;
    Checker& checker;
    Lookahead& lookahead;
    std::optional<Committer>& committer;  ///< Empty if no commits are made.
    Host& host;
    ShowActivity show;
    std::stop_token stop;
  };

  explicit Preparer(Tools tools) : tools_(std::move(tools)) {}

  /// Runs the checks of one `mode`, or all.
  Candidate prepare(const CommitUnit& unit, std::optional<CheckMode> mode, const KnownFailures& known);

  /// With its output put into a log.
  SharedRefusal logged(const Task& task, Refusal refusal) const;

private:
  using Tasks = std::span<const Task* const>;

  /// A guess leaves no log.
  enum class Intent : std::uint8_t { real, guess };

  /// Has the workers start on the turn of `task`, and on those after it.
  void look_ahead(const Task* task, std::optional<CheckMode> mode, const KnownFailures& failures);
  std::optional<Lookahead::Guess> guess(Tasks tasks, std::optional<CheckMode> mode, const KnownFailures& failures);
  BeforeAfter step_of(const Candidate& candidate) const;
  Candidate compose(Tasks tasks, const KnownFailures& failures, Intent intent = Intent::real);
  Candidate compose_in_turn(Tasks tasks, std::optional<CheckMode> mode, const KnownFailures& failures);
  /// One task with its proof, checks, retries and approval, but no commit.
  Candidate prepare_one(const Task* task, std::optional<CheckMode> mode, const KnownFailures& failures);
  /// Gives the targets that it leaves unfixed to `left`.
  std::optional<Refusal> validate(Candidate& candidate, std::optional<CheckMode> mode, Targets& left);
  std::optional<Refusal> approval(const Candidate& candidate);
  std::optional<Refusal> format(Candidate& candidate, Intent intent = Intent::real);
  Result<Formatted> run_formatters(const Patch& patch, Checkout& checkout, Intent intent);
  /// Makes `patch` what the candidate does to HEAD.
  std::optional<Refusal> replace_patch(Candidate& candidate, const Patch& patch);
  std::optional<Refusal> check(Candidate& candidate, std::optional<CheckMode> mode);
  std::optional<Refusal> commit(Candidate& candidate);
  std::optional<Refusal> adopt_rewrites(Candidate& candidate, const Commit& commit);

  Tools tools_;
  /// What the formatters made of the latest guesses, by the trees without and with the fix.
  std::deque<std::pair<std::string, Result<Formatted>>> formatted_;
  /// By task and fix, so that nobody is asked twice.
  std::map<std::pair<const Task*, std::uint64_t>, bool> approvals_;
};

}  // namespace fixwright
