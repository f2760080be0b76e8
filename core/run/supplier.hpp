#pragma once

#include <deque>
#include <map>
#include <unordered_map>

#include "core/run/checkouts.hpp"
#include "core/run/guards.hpp"
#include "core/run/run.hpp"
#include "core/run/stack.hpp"

namespace fixwright {

/// Gets each task its fix, from one of four sources: the report's edits, a fixer, the user's own changes, or an undo.
/// What a fixer has made is kept apart from the stack, so that dropping a candidate never costs another call.
class Supplier {
public:
  Supplier(const Schedule& schedule, const RunOptions& options, Stack& stack, Checkouts& checkouts, ShowActivity show);

  /// Sets the fix for the top of the stack, or refuses. Starting one fixer starts the others of its phase.
  std::optional<Refusal> supply(Ending& ending);
  /// Has the task's fixer called again, if it has a try left.
  bool try_again(const Task& task, std::string failure);
  int retries_of(const Task& task) const;

  /// Keeps a fix for the rest of the run.
  const Fix* keep(const Patch& patch) { return &kept_.emplace_back(fix_of(patch)); }

private:
  struct Call {
    std::optional<Result<const Fix*>> result;
    Strings warnings;
    int retries = 0;
    std::string last_failure;
  };

  Result<const Fix*> from_fixer(Ending& ending);
  /// The tasks of the same phase whose fixers can start now, `task` first.
  std::vector<const Task*> ready_with(const Task& task);
  void call_fixers(std::span<const Task* const> tasks);
  Result<const Fix*> from_user(const Finding& finding);
  Result<const Fix*> from_ledger(const LedgerEntry& entry);
  Result<const Fix*> fix_for(Ending& ending);

  const RunOptions& options_;
  Stack& stack_;
  Checkouts& checkouts_;
  ShowActivity show_;
  ReachGuard guard_;
  std::map<std::size_t, std::vector<const Task*>> calls_by_phase_;
  std::unordered_map<const Task*, Call> calls_;
  std::deque<Fix> kept_;
};

}  // namespace fixwright
