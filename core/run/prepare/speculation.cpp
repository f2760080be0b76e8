#include "core/run/prepare/speculation.hpp"

#include <algorithm>

namespace fixwright {
namespace {

/// Builds the candidate for `tasks`, and lists what checking it will ask. Returns nothing if formatting refuses it.
std::optional<Lookahead::Guess> speculate(const RunContext& run, CandidateFormatter& formatter, Tasks tasks,
                                          std::optional<CheckMode> mode, const KnownFailures& failures) {
  Lookahead::Guess guess{build_candidate(run, tasks, failures, Intent::speculative)};
  auto& candidate = guess.candidate;
  if (!candidate.has_fixes()) return guess;
  if (formatter.format(candidate, Intent::speculative)) return std::nullopt;

  const auto& patch = candidate.change.base;
  if (tasks[0]->needs_proof()) guess.queries = run.prover.queries(candidate.task_results[0].targets, patch);
  const auto trees = [&] { return run.stack.before_and_after(patch); };
  std::ranges::move(run.checker.queries(candidate.fixes(), trees, mode), std::back_inserter(guess.queries));
  return guess;
}

bool would_call_a_fixer(const RunContext& run, const Task& task) {
  if (task.fixer() == nullptr) return false;
  const auto targets = run.stack.open_targets(task);
  return !targets.empty() && !run.calls.has_result(targets);
}

}  // namespace

void start_checks_early(const RunContext& run, CandidateFormatter& formatter, const Task* task,
                        std::optional<CheckMode> mode, const KnownFailures& failures) {
  if (run.options.purpose == Purpose::preview) return;
  run.lookahead.speculate_from(
      task, [&](const Lookahead::CheckUnit& next, bool is_current) -> std::optional<Lookahead::Guess> {
        const bool runs_all_checks = run.options.purpose != Purpose::land || is_checked_alone(*next.unit);
        const bool has_checks =
            runs_all_checks || std::ranges::count(run.config().checks, CheckMode::each, &Check::mode) > 0;
        if (!has_checks || run.stop.stop_requested()) return std::nullopt;
        if (is_current) return speculate(run, formatter, next.tasks, mode, failures);
        // A call of a fixer may cost money, so none is made for a tree that may never be used.
        if (would_call_a_fixer(run, *next.tasks[0])) return std::nullopt;
        const auto later_mode = runs_all_checks ? std::nullopt : std::optional(CheckMode::each);
        return speculate(run, formatter, next.tasks, later_mode, failures);
      });
}

}  // namespace fixwright
