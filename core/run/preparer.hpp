#pragma once

#include <memory>
#include <optional>
#include <string>

#include "core/git/commit_route.hpp"
#include "core/run/checker.hpp"
#include "core/run/fix_supplier.hpp"

namespace fixwright {

/// Turns a unit of jobs into a checked commit, out of sight. Jobs that cannot be part of it are refused.
class Preparer {
public:
  /// Without an `identity`, no commits are made.
  Preparer(RunContext& run, std::optional<Identity> identity);

  /// Runs the checks of one `mode`, or all. Empty if no job is left.
  std::optional<Candidate> prepare(const Jobs& unit, std::optional<CheckMode> mode);

  Checker& checker() { return checker_; }
  /// Null if no commits are made.
  CommitRoute* route() { return route_.get(); }
  bool commits_are_slow() const { return slow_route_; }

private:
  std::optional<Candidate> prepare_together(const Jobs& unit, std::optional<CheckMode> mode);
  std::optional<Candidate> prepare_in_turn(const Jobs& unit, std::optional<CheckMode> mode);
  /// One job with its checks, retries and approval, but no commit.
  Result<Candidate> prepare_one(Job& job, std::optional<CheckMode> mode);

  Candidate compose(const Jobs& jobs);
  std::optional<Refusal> check(const Candidate& candidate, std::optional<CheckMode> mode);
  std::optional<Refusal> commit(Candidate& candidate);
  std::optional<Refusal> adopt_rewrites(Candidate& candidate, const Commit& commit);
  void note(const Job& job);

  RunContext& run_;
  Checkouts checkouts_;
  Checker checker_;
  FixSupplier supplier_;
  std::unique_ptr<CommitRoute> route_;
  bool slow_route_ = false;
  std::string subject_template_;
};

/// Whether the refusal came of other fixes in the run, and so no longer holds if one of those is dropped.
bool is_circumstantial(const Refusal& refusal);

/// The least count for which `fails` gives a refusal, when 0 passes and `count` fails with `refusal`.
/// `refusal` becomes the one for that count.
std::size_t first_failing(std::size_t count, Refusal& refusal,
                          const std::function<std::optional<Refusal>(std::size_t)>& fails);

}  // namespace fixwright
