#include "core/run/checks/lookahead.hpp"

#include <algorithm>

#include "core/base/error.hpp"

namespace fixwright {

Lookahead::Lookahead(const Schedule& schedule, Stack& stack, Workers& workers, bool chained)
    : stack_(stack), workers_(workers), chained_(chained) {
  if (workers.limit() == 1) return;
  for (const auto& unit : schedule.units) {
    const auto size = std::ranges::all_of(unit, &Task::has_edits) ? unit.size() : 1;
    for (std::size_t first = 0; first < unit.size(); first += size) {
      position_of_[unit[first]] = check_units_.size();
      check_units_.push_back({std::span(unit).subspan(first, size), &unit});
    }
  }
}

bool Lookahead::guesses_are_valid(std::size_t position) const {
  // An earlier fix may have been proved to resolve a later finding too, which makes the guess for that finding
  // obsolete.
  const auto is_open = [&](const TaskResult& task_result) {
    return std::ranges::all_of(task_result.targets, [&](const Target& each) {
      return stack_.state_of(each.index) == Stack::FindingState::pending;
    });
  };
  return !speculations_.empty() && speculations_.front().position == position &&
         speculations_.front().base_key == stack_.snapshot().key &&
         std::ranges::all_of(speculations_, [&](const Speculation& each) {
           return std::ranges::all_of(each.candidate.task_results, is_open);
         });
}

std::vector<CheckJob> Lookahead::check_jobs() const {
  std::vector<CheckJob> found;
  for (const auto& each : speculations_) {
    if (each.check_job) found.push_back(each.check_job);
  }
  return found;
}

void Lookahead::extend(std::size_t current, const Guesser& guess) {
  // Queuing more jobs than there are workers keeps them busy while the driver commits.
  const auto max_jobs = 2 * workers_.limit();
  const auto end = std::min(check_units_.size(), current + max_units_ahead_per_worker * workers_.limit());
  for (const auto& each : speculations_) stack_.push(each.candidate);
  for (auto position = current + speculations_.size(); position < end && check_jobs().size() < max_jobs; ++position) {
    auto guessed = guess(check_units_[position], position == current);
    if (!guessed) return;
    auto& [candidate, queries] = *guessed;
    if (!chained_) candidate.change = {};
    CheckJob check_job;
    if (!queries.empty()) check_job = std::make_shared<const std::vector<Query>>(std::move(queries));
    speculations_.push_back({position, candidate, std::move(check_job), stack_.snapshot().key});
    stack_.push(std::move(candidate));
    workers_.expect(check_jobs(), chained_);
  }
}

void Lookahead::speculate_from(const Task* task, const Guesser& guess) {
  // A task that a hook has moved to another unit may have no position of its own.
  if (check_units_.size() < 2 || !position_of_.contains(task)) return;
  const auto current = position_of_.at(task);
  while (!speculations_.empty() && speculations_.front().position < current) speculations_.pop_front();
  if (!guesses_are_valid(current)) speculations_.clear();
  const auto pending = check_jobs();
  workers_.expect(pending, chained_);
  if (pending.size() > workers_.limit()) return;

  const auto height = stack_.size();
  try {
    extend(current, guess);
  } catch (const Error&) {
    stack_.take_from(height);
    // An error in a later unit will come up again when that unit is prepared. Only the current unit's error is thrown.
    if (speculations_.empty()) throw;
  }
  stack_.take_from(height);
}

void Lookahead::cancel_current() {
  if (speculations_.empty()) return;
  if (chained_) {
    speculations_.clear();
  } else {
    speculations_.pop_front();
  }
  workers_.expect(check_jobs(), chained_);
}

}  // namespace fixwright
