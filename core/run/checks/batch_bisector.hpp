#pragma once

#include "core/run/checks/checker.hpp"
#include "core/run/stack/stack.hpp"
#include "core/verify/bisection.hpp"
#include "core/verify/named_files.hpp"

namespace fixwright {

/// Runs the batch checks on the whole stack and, if they fail, bisects it to find the first candidate that fails.
///
/// A check's output often names the bad file, which allows a shortcut. Say the stack is A B C D E:
///
///  1. A to E fail, and the output names C's file.
///  2. A to C fail too, with the same name. A full bisection would now run A and B, to confirm that they pass.
///  3. That run is skipped. C is rejected provisionally, and the driver builds the next batch, A B D E.
///  4. If that batch passes, so have A and B, and C stays rejected. If it fails because of B, then C was never
///     tested on a good base. C is cleared, and the driver tries it again.
///
/// A "count" is a number of candidates from the bottom of the stack, as in `Bisection`.
class BatchBisector {
public:
  struct BatchResult {
    std::size_t kept = 0;               ///< How many candidates stay on the stack. The next is the first that fails.
    std::optional<Refusal> refusal;     ///< Empty if all candidates pass.
    bool is_provisional = false;        ///< The rejection is provisional, so the kept candidates have not passed yet.
    std::vector<CheckStatus> statuses;  ///< A status for each fix of the candidates that have passed.
    std::vector<const Task*> cleared;   ///< Tasks that were rejected provisionally, and must be tried again.
  };

  BatchBisector(Stack& stack, Checker& checker, Workers& workers, ShowActivity show)
      : stack_(stack), checker_(checker), workers_(workers), show_(std::move(show)) {}

  /// Checks the stack without changing it. A rejection can be provisional only if `another_batch_can_follow`.
  BatchResult check_stack(bool another_batch_can_follow);

private:
  /// A fix that was rejected provisionally.
  struct Suspect {
    const Task* task;
    Strings files;
    std::size_t candidates_below;
  };

  std::vector<const TaskResult*> fixes_of_first(std::size_t count) const;
  /// Checks the first `count` candidates. If they pass, their statuses are stored in `batch`.
  std::optional<Refusal> check_first(std::size_t count, BatchResult& batch, Checker::OnFailure on_failure);
  /// Checks the first `count` candidates, and records the result in `search` and `batch`.
  void probe(std::size_t count, Bisection& search, BatchResult& batch, Checker::OnFailure on_failure);
  /// Starts workers on the counts that the search will try if each of them passes. `check_jobs` keeps the jobs by count
  /// between calls, so that a running job is not restarted.
  void look_ahead(Bisection search, std::map<std::size_t, CheckJob>& check_jobs);
  /// Begins a search whose suspects are the candidates with a file that the failed check printed.
  Bisection start_search(std::size_t failing, BatchResult& batch);
  bool can_reject_provisionally(const Bisection& search, const Refusal& refusal) const;
  void finish_search(Bisection& search, BatchResult& batch);
  /// Sets `batch.kept`, given that the first `failing` candidates fail.
  void find_first_failing(std::size_t failing, BatchResult& batch, bool another_batch_can_follow);
  /// Returns the count that ends with the first fix that the previous batch cleared, or else the size of the stack.
  std::size_t likeliest_to_fail() const;
  /// Clears the suspects that were tested on top of the failing candidate, and confirms or adds to the others.
  void update_suspects(BatchResult& batch);

  Stack& stack_;
  Checker& checker_;
  Workers& workers_;
  ShowActivity show_;
  const std::vector<Check>& checks_ = stack_.state().workspace().config.checks;
  std::vector<Suspect> suspects_;
  std::vector<const Task*> cleared_;  ///< The tasks that the previous batch cleared.
};

}  // namespace fixwright
