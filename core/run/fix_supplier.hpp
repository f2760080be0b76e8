#pragma once

#include <deque>
#include <string>
#include <unordered_map>

#include "core/run/checkouts.hpp"
#include "core/run/guards.hpp"
#include "core/run/run_context.hpp"

namespace fixwright {

/// Gets each job its fix, from one of four sources: the report's edits, a fixer, the user's own changes, or an undo.
class FixSupplier {
public:
  FixSupplier(RunContext& run, Checkouts& checkouts)
      : run_(run), checkouts_(checkouts), guard_(run.project, run.catalog, run.selection.policy) {}

  /// Sets `job.fix`, or refuses. Starting one fixer starts the others of its phase. With a `last_failure`, the job's
  /// fixer tries again.
  std::optional<Refusal> obtain(Job& job, const std::string& last_failure = {});

  /// Keeps a fix for the rest of the run.
  const Fix* keep(const Patch& patch) { return &kept_.emplace_back(fix_of(patch)); }

private:
  Result<Patch> from_fixer(Job& job, const std::string& last_failure);
  Result<Patch> from_user(const Job& job);
  Result<Patch> from_ledger(const LedgerEntry& entry);

  RunContext& run_;
  Checkouts& checkouts_;
  ReachGuard guard_;
  std::deque<Fix> kept_;
  std::unordered_map<const Job*, Result<Patch>> made_ahead_;
};

}  // namespace fixwright
