#pragma once

#include "core/run/checks/checker.hpp"
#include "core/run/stack/stack.hpp"
#include "core/verify/bisection.hpp"
#include "core/verify/named_files.hpp"

namespace fixwright {

/// Runs the batch checks on the stack, and finds the first candidate that fails them.
///
/// If the output names a fix's file, and the stack fails up to that fix, it is presumed to be the culprit. The run that
/// would clear those below it is saved, since the next batch holds them too. If that shows otherwise, the fix is
/// acquitted.
class BatchBisector {
public:
  struct BatchResult {
    std::size_t kept = 0;            ///< How many candidates stay. The next one is the first that fails.
    std::optional<Refusal> refusal;  ///< Empty if all pass.
    bool is_presumed = false;        ///< Then those that stay have not passed yet.
    std::vector<CheckStatus> shown;  ///< Of their fixes.
    std::vector<const Task*> cleared;
  };

  BatchBisector(Stack& stack, Checker& checker, Workers& workers, ShowActivity show)
      : stack_(stack), checker_(checker), workers_(workers), show_(std::move(show)) {}

  /// `may_presume` says that another batch can follow.
  BatchResult rule(bool may_presume);

private:
  struct Suspect {
    const Task* task;
    Strings files;
    std::size_t below;  ///< How many candidates.
  };

  std::vector<const TaskResult*> fixes_of_first(std::size_t count) const;
  std::optional<Refusal> check_first(std::size_t count, BatchResult& batch, Checker::Care care);
  /// Tells the search how `count` fares.
  void probe(std::size_t count, Bisection& search, BatchResult& batch, Checker::Care care);
  /// Starts on the counts that the search will try if each passes.
  void look_ahead(Bisection search, std::map<std::size_t, CheckJob>& check_jobs);
  Bisection search_from_hints(std::size_t failing, BatchResult& batch);
  void find_culprit(std::size_t failing, BatchResult& batch, bool may_presume);
  /// The count that ends with the first fix that was acquitted last time, or else all.
  std::size_t likeliest_to_fail() const;

  Stack& stack_;
  Checker& checker_;
  Workers& workers_;
  ShowActivity show_;
  const std::vector<Check>& checks_ = stack_.state().workspace().config.checks;
  std::vector<Suspect> presumed_;
  std::vector<const Task*> cleared_;
};

}  // namespace fixwright
