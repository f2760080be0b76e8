#pragma once

#include "core/run/prepare/run_context.hpp"
#include "core/verify/judge_files.hpp"

namespace fixwright {

/// Judges a fixer's change once more, with the tests, settings and scripts that it has changed as they were before.
///
/// Say a fixer breaks a function, and rewrites the function's test so that the checks pass. With the old test they
/// fail, so the change counts as silenced. If it only adds a test, the old tests still pass, and the change lands.
class OldJudge {
public:
  explicit OldJudge(const RunContext& run) : run_(run) {}

  /// Returns a refusal if the candidate, which has passed its proof and its checks, does so only because of its changes
  /// to judge files. If a person will see the diff, the fix instead gets a suppression to approve, and loses its proof.
  std::optional<Refusal> judge(Candidate& candidate, bool has_person);

private:
  /// Returns why `change` by itself is no fix for the targets of `fix`.
  std::optional<Refusal> failure_of(const TaskResult& fix, const Patch& change);
  /// A finding in a test cannot be fixed with that test as it was. The rest of the change, `code`, must still pass it.
  std::optional<Refusal> failure_of_code(TaskResult fix, const Patch& code);
  std::optional<Refusal> check(const TaskResult& fix, const Patch& change);

  const RunContext& run_;
  std::optional<JudgeFiles> judge_files_;
};

}  // namespace fixwright
