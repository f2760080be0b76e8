#pragma once

#include <deque>

#include "core/run/fixes/fixer_calls.hpp"
#include "core/run/fixes/scope_guard.hpp"

namespace fixwright {

/// Obtains each task's fix: from the report's edits, a fixer, the user's own changes, or the ledger for an undo.
class FixProvider {
public:
  FixProvider(const Schedule& schedule, const RunOptions& options, Stack& stack, FixerCalls& calls)
      : options_(options), stack_(stack), calls_(calls), guard_(stack.state().workspace(), schedule) {}

  /// Sets `task_result.fix` to a fix that is meant for the top of the stack, or refuses. A preview calls no fixer, so
  /// the fix of a fixer's task stays null there. The findings that a fixer disputes are removed from
  /// `task_result.targets`.
  std::optional<Refusal> fix_for(TaskResult& task_result);

  /// Turns a patch into a fix that lives for the rest of the run.
  const Fix* keep(const Patch& patch) { return &kept_.emplace_back(fix_of(patch)); }
  const Fix* keep(Fix fix) { return &kept_.emplace_back(std::move(fix)); }

private:
  Result<const Fix*> from_fixer(TaskResult& task_result);
  Result<const Fix*> from_user(const Finding& finding);
  /// Takes only those of the user's uncommitted hunks that are within a few lines of `place`.
  Result<const Fix*> from_user_near(const Place& place);
  /// Returns the fix that undoes a recorded one.
  Result<const Fix*> from_ledger(const LedgerEntry& entry);
  Result<const Fix*> find_fix(TaskResult& task_result);

  const RunOptions& options_;
  Stack& stack_;
  FixerCalls& calls_;
  ScopeGuard guard_;
  std::deque<Fix> kept_;
  Fix* last_undo_ = nullptr;
};

}  // namespace fixwright
