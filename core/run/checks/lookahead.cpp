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
      turn_of_[unit[first]] = turns_.size();
      turns_.push_back({std::span(unit).subspan(first, size), &unit});
    }
  }
}

bool Lookahead::still_holds(std::size_t turn) const {
  // A proof may have settled a later finding along with its own.
  const auto is_open = [&](const TaskResult& task_result) {
    return std::ranges::all_of(task_result.targets, [&](const Target& each) {
      return stack_.standing(each.index) == Stack::Standing::waiting;
    });
  };
  return !speculations_.empty() && speculations_.front().turn == turn &&
         speculations_.front().key_below == stack_.tree().key &&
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

void Lookahead::extend(std::size_t due, const Guesser& guess) {
  // With some in reserve, no worker idles while the driver commits.
  const auto max_errands = 2 * workers_.limit();
  const auto end = std::min(turns_.size(), due + max_turns_for_each_job * workers_.limit());
  for (const auto& each : speculations_) stack_.push(each.candidate);
  for (auto turn = due + speculations_.size(); turn < end && check_jobs().size() < max_errands; ++turn) {
    auto guessed = guess(turns_[turn], turn == due);
    if (!guessed) return;
    auto& [candidate, queries] = *guessed;
    if (!chained_) candidate.change = {};
    speculations_.push_back({turn, candidate,
                             queries.empty() ? nullptr : std::make_shared<const std::vector<Query>>(std::move(queries)),
                             stack_.tree().key});
    stack_.push(std::move(candidate));
    workers_.expect(check_jobs(), chained_);
  }
}

void Lookahead::from(const Task* task, const Guesser& guess) {
  if (turns_.size() < 2) return;
  const auto due = turn_of_.at(task);
  while (!speculations_.empty() && speculations_.front().turn < due) speculations_.pop_front();
  if (!still_holds(due)) speculations_.clear();
  const auto pending = check_jobs();
  workers_.expect(pending, chained_);
  if (pending.size() > workers_.limit()) return;

  const auto height = stack_.size();
  try {
    extend(due, guess);
  } catch (const Error&) {
    stack_.take_from(height);
    // A later turn's trouble waits for that turn.
    if (speculations_.empty()) throw;
  }
  stack_.take_from(height);
}

void Lookahead::give_up() {
  if (speculations_.empty()) return;
  chained_ ? speculations_.clear() : speculations_.pop_front();
  workers_.expect(check_jobs(), chained_);
}

}  // namespace fixwright
