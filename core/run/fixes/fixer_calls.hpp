#pragma once

#include <deque>
#include <map>

#include "core/run/driver.hpp"
#include "core/run/stack/stack.hpp"
#include "core/verify/checkouts.hpp"

namespace fixwright {

/// A run's calls of fixers. What they have made is kept apart from the stack, so that dropping a candidate never costs
/// another call.
class FixerCalls {
public:
  FixerCalls(const Schedule& schedule, const RunOptions& options, Stack& stack, Checkouts& checkouts, Host& host,
             ShowActivity show);

  /// The fixer's change for these of the task's targets. Starting one fixer starts the others of its phase.
  Result<const Fix*> result_for(const Task& task, const Targets& targets);
  /// Whether `result_for` would call nothing.
  bool has_result(const Targets& targets) const;
  /// Has the fixer called again, now for `rest`, if it has a try left and the budget allows.
  bool try_again(const Task& task, const Targets& tried, const Targets& rest, std::string failure);
  int retries_of(const Targets& targets) const;
  std::size_t count() const { return count_; }

private:
  struct Call {
    std::optional<Result<const Fix*>> result;
    int retries = 0;
    std::string last_failure;
  };
  struct PendingCall {
    const Task* task;
    Targets targets;
  };

  std::size_t calls_left() const { return options_.max_calls.value_or(SIZE_MAX) - count_; }
  void announce() const;
  /// What a preview made for this very order, if the files that it changes are still the same.
  const Fix* take_preview(const Task& task, const Targets& targets);
  /// With the other tasks of its phase whose fixers can start now.
  std::vector<PendingCall> ready_with(PendingCall order);
  void call(const std::vector<PendingCall>& orders);

  const RunOptions& options_;
  Stack& stack_;
  Checkouts& checkouts_;
  Host& host_;
  ShowActivity show_;
  std::map<std::size_t, std::vector<const Task*>> by_phase_;
  std::map<FindingIndexes, Call> calls_;  ///< By the findings that each is for.
  std::deque<Fix> fixes_;
  std::size_t count_ = 0;
};

}  // namespace fixwright
