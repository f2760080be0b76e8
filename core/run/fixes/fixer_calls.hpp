#pragma once

#include <deque>
#include <map>

#include "core/run/fixes/fixers.hpp"
#include "core/run/options.hpp"
#include "core/run/schedule/schedule.hpp"
#include "core/run/stack/stack.hpp"
#include "core/verify/checkouts.hpp"

namespace fixwright {

/// Starts a run's fixers, counts their calls and retries, and caches their results. A call can cost minutes and money,
/// so the results are kept outside the stack, and dropping a candidate never costs another call.
///
/// Say the tasks A and B are in the same phase:
///
///     result_for(A, {a});                     // Runs the fixers of A and B at once, and waits for both.
///     try_again(A, {a}, {a}, "tests failed"); // A's fix was refused. This forgets its result, and runs nothing.
///     result_for(A, {a});                     // Runs only A's fixer, with "tests failed" in its brief.
///     result_for(B, {b});                     // Returns the result of the first call.
class FixerCalls {
public:
  /// The result of a call for those of its findings that the fixer has not disputed.
  struct CallResult {
    Result<const Fix*> fix;
    std::shared_ptr<const FixerNotes> notes;
    Strings warnings;
  };
  /// A fixer's claim that a finding is a false positive. It holds for the rest of the run.
  struct Dispute {
    SharedRefusal refusal;
    std::shared_ptr<const FixerNotes> notes;
  };

  FixerCalls(const Schedule& schedule, const RunOptions& options, Stack& stack, Checkouts& checkouts, Host& host,
             ShowActivity show);

  /// Returns the fixer's change for `targets`, which are some or all of the task's. If the fixer has to run, the other
  /// fixers of its phase that are ready run at the same time.
  CallResult result_for(const Task& task, const Targets& targets);
  /// Returns null unless a fixer has disputed the finding.
  const Dispute* dispute_of(FindingIndex finding) const;
  Targets undisputed(Targets targets) const;
  /// Returns whether a result for `targets` is cached, so that `result_for` would run no fixer.
  bool has_result(const Targets& targets) const;
  /// Arranges another attempt at `rest`, the part of `tried` that is not fixed, with `failure` in its brief. Returns
  /// false if the task has no fixer, or the retries or the run's calls are used up.
  bool try_again(const Task& task, const Targets& tried, const Targets& rest, std::string failure);
  /// Stores a change that has not landed, so that a later run takes it instead of calling the fixer again.
  void keep_for_later(const Task& task, const Targets& targets, PreviewedChange change) const;
  int retries_of(const Targets& targets) const;
  /// Returns how many calls have been made.
  std::size_t count() const { return count_; }

private:
  struct CallState {
    std::optional<CallResult> result;
    int retries = 0;
    std::string last_failure;
  };
  struct PendingCall {
    const Task* task;
    Targets targets;
  };

  std::size_t calls_left() const { return options_.max_calls.value_or(SIZE_MAX) - count_; }
  /// Tells the host how many calls to expect.
  void announce() const;
  /// Returns the fix that an earlier proposal made for the same call, or nothing if there is none or its files have
  /// changed.
  std::optional<CallResult> take_preview(const Task& task, const Targets& targets);
  /// Returns `first`, followed by the other calls of its phase that can start at the same time.
  std::vector<PendingCall> calls_to_start_with(PendingCall first);
  /// Runs the fixers at once, each in its own checkout, and caches their results.
  void call(const std::vector<PendingCall>& pending);
  /// Keeps the log, the disputes and the change of a call that has ended.
  void record(const PendingCall& ended, const FixerRun& run, const Checkout& checkout);
  /// Makes each cached call known by its undisputed findings too, since only those are asked about from now on.
  void leave_out_disputed();

  const RunOptions& options_;
  Stack& stack_;
  Checkouts& checkouts_;
  Host& host_;
  ShowActivity show_;
  std::map<std::size_t, std::vector<const Task*>> by_phase_;
  std::map<FindingIndexes, CallState> calls_;  ///< The key is a call's findings, sorted.
  std::map<FindingIndex, Dispute> disputes_;
  std::deque<Fix> fixes_;
  std::size_t count_ = 0;
};

}  // namespace fixwright
