#pragma once

#include <unordered_map>

#include "core/run/schedule/schedule.hpp"
#include "core/run/stack/stack.hpp"
#include "core/verify/workers.hpp"

namespace fixwright {

/// Keeps the workers busy, by guessing the snapshots that a run will reach if every check passes. It decides nothing.
/// Verdicts are looked up by snapshot, so a wrong guess costs time and changes no outcome.
///
/// Say the fixes A, B and C come next:
///
///  1. The preparer calls `speculate_from(A)`. That pushes guessed candidates for A, B and C onto the stack, queues the
///  checks of
///     A, A+B and A+B+C, and pops the candidates again.
///  2. The preparer builds the real candidate for A and checks it. The verdict is ready or under way, and A passes.
///  3. `speculate_from(B)` finds that the stack is as guessed, so the jobs for B and C go on. B fails, and
///  `cancel_current` cancels them.
///  4. `speculate_from(C)` guesses again, and queues the checks of A+C.
class Lookahead {
public:
  /// The tasks that are checked together: a whole commit if all its fixes are a report's edits, or else a single task.
  struct CheckUnit {
    std::span<const Task* const> tasks;
    const CommitUnit* unit;
  };
  struct Guess {
    Candidate candidate;
    std::vector<Query> queries;
  };
  /// Builds the candidate for `check_unit` on top of the stack, or returns nothing if it cannot be guessed yet.
  /// `is_current` is set for the unit that is about to be prepared for real.
  using Guesser = std::function<std::optional<Guess>(const CheckUnit& check_unit, bool is_current)>;

  static constexpr std::size_t max_units_ahead_per_worker = 8;

  /// If `chained`, each fix is applied on top of the previous ones. Otherwise each is checked on its own, as proposals
  /// are.
  Lookahead(const Schedule& schedule, Stack& stack, Workers& workers, bool chained);

  /// Queues the checks of the unit that starts with `task`, which is about to be prepared, and of the units after it.
  /// The stack is the same afterwards.
  void speculate_from(const Task* task, const Guesser& guess);
  /// Cancels the work on the current unit, which has failed, and on the guesses that build on it.
  void cancel_current();

private:
  struct Speculation {
    std::size_t position;  ///< The index in `check_units_`.
    Candidate candidate;
    CheckJob check_job;    ///< Null if the candidate needs no check or scan.
    std::string base_key;  ///< The key of the snapshot that the candidate was built on.
  };

  bool guesses_are_valid(std::size_t position) const;
  std::vector<CheckJob> check_jobs() const;
  /// Adds speculations until enough jobs are queued. The caller removes the candidates that this pushes on the stack.
  void extend(std::size_t current, const Guesser& guess);

  Stack& stack_;
  Workers& workers_;
  bool chained_;
  std::vector<CheckUnit> check_units_;
  std::unordered_map<const Task*, std::size_t> position_of_;
  std::deque<Speculation> speculations_;
};

}  // namespace fixwright
