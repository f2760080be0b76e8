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
  const auto is_open = [&](const Ending& ending) {
    return std::ranges::all_of(
        ending.targets, [&](const Target& each) { return stack_.standing(each.index) == Stack::Standing::waiting; });
  };
  return !foreseen_.empty() && foreseen_.front().turn == turn && foreseen_.front().key_below == stack_.tree().key &&
         std::ranges::all_of(
             foreseen_, [&](const Foreseen& each) { return std::ranges::all_of(each.candidate.endings, is_open); });
}

std::vector<Errand> Lookahead::errands() const {
  std::vector<Errand> found;
  for (const auto& each : foreseen_) {
    if (each.errand) found.push_back(each.errand);
  }
  return found;
}

void Lookahead::extend(std::size_t due, const Guesser& guess) {
  // With some in reserve, no worker idles while the driver commits.
  const auto max_errands = 2 * workers_.limit();
  const auto end = std::min(turns_.size(), due + max_turns_for_each_job * workers_.limit());
  for (const auto& each : foreseen_) stack_.push(each.candidate);
  for (auto turn = due + foreseen_.size(); turn < end && errands().size() < max_errands; ++turn) {
    auto guessed = guess(turns_[turn], turn == due);
    if (!guessed) return;
    auto& [candidate, queries] = *guessed;
    if (!chained_) candidate.change = {};
    foreseen_.push_back({turn, candidate,
                         queries.empty() ? nullptr : std::make_shared<const std::vector<Query>>(std::move(queries)),
                         stack_.tree().key});
    stack_.push(std::move(candidate));
    workers_.expect(errands(), chained_);
  }
}

void Lookahead::from(const Task* task, const Guesser& guess) {
  if (turns_.size() < 2) return;
  const auto due = turn_of_.at(task);
  while (!foreseen_.empty() && foreseen_.front().turn < due) foreseen_.pop_front();
  if (!still_holds(due)) foreseen_.clear();
  const auto pending = errands();
  workers_.expect(pending, chained_);
  if (pending.size() > workers_.limit()) return;

  const auto height = stack_.size();
  try {
    extend(due, guess);
  } catch (const Error&) {
    stack_.take_from(height);
    // A later turn's trouble waits for that turn.
    if (foreseen_.empty()) throw;
  }
  stack_.take_from(height);
}

void Lookahead::give_up() {
  if (foreseen_.empty()) return;
  chained_ ? foreseen_.clear() : foreseen_.pop_front();
  workers_.expect(errands(), chained_);
}

}  // namespace fixwright
