#pragma once

#include <unordered_map>

#include "core/run/schedule/schedule.hpp"
#include "core/run/stack/stack.hpp"
#include "core/verify/workers.hpp"

namespace fixwright {

/// Guesses the trees that a run will come to if every check passes, and has the workers start on them. It decides
/// nothing: a wrong guess only costs time, since a verdict is taken by its tree.
class Lookahead {
public:
  /// The tasks that are checked as one: a unit of edits, or else a single task.
  struct CheckUnit {
    std::span<const Task* const> tasks;
    const CommitUnit* unit;
  };
  struct Guess {
    Candidate candidate;
    std::vector<Query> queries;
  };
  /// On top of the stack; empty if there is no telling yet. `is_due` is set for the turn that is about to be taken.
  using Guesser = std::function<std::optional<Guess>(const CheckUnit& turn, bool is_due)>;

  static constexpr std::size_t max_turns_for_each_job = 8;

  /// If not `chained`, no fix builds on another.
  Lookahead(const Schedule& schedule, Stack& stack, Workers& workers, bool chained);

  /// The turn that starts with `task` is about to be taken. Leaves the stack as it was.
  void from(const Task* task, const Guesser& guess);
  /// That turn has failed, so the work that builds on it is ended.
  void give_up();

private:
  struct Speculation {
    std::size_t turn;
    Candidate candidate;
    CheckJob check_job;  ///< Null if nothing is asked about it.
    std::string key_below;
  };

  bool still_holds(std::size_t turn) const;
  std::vector<CheckJob> check_jobs() const;
  void extend(std::size_t due, const Guesser& guess);

  Stack& stack_;
  Workers& workers_;
  bool chained_;
  std::vector<CheckUnit> turns_;
  std::unordered_map<const Task*, std::size_t> turn_of_;
  std::deque<Speculation> speculations_;
};

}  // namespace fixwright
