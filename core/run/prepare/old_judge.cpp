#include "core/run/prepare/old_judge.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/run/checks/proof_rules.hpp"

namespace fixwright {

std::optional<Refusal> OldJudge::failure_of(const TaskResult& fix, const Patch& change) {
  const auto proof = run_.prover.prove(fix.targets, change);
  if (proof.failure) return proof.failure;
  if (!proof.still_reported.empty()) return not_fixed(proof.still_reported);
  const auto statuses = run_.checker.check(
      {&fix}, [&] { return run_.stack.before_and_after(change); }, std::nullopt);
  return statuses ? std::nullopt : std::optional(statuses.refusal());
}

std::optional<Refusal> OldJudge::judge(Candidate& candidate, bool has_person) {
  auto& fix = candidate.task_results[0];
  // A change that is known to silence something has no proof to lose.
  if (!fix.suppressions.empty()) return std::nullopt;
  const auto own_files = files_of(fix.targets);
  auto change = candidate.change.base;
  Strings restored;
  for (const auto& [path, file] : candidate.change.base) {
    if (std::ranges::count(own_files, path) > 0) continue;
    if (!judge_files_) judge_files_.emplace(run_.stack.state().workspace());
    if (!judge_files_->contains(path)) continue;
    restored.push_back(path);
    change.erase(path);
  }
  if (restored.empty()) return std::nullopt;

  run_.show(fmt::format("checking {} with the old {}", fix.task->id(), restored[0]));
  auto failure = failure_of(fix, change);
  if (!failure || failure->code == Code::cancelled || failure->code == Code::untrusted) return failure;
  fix.suppressions.push_back(fmt::format("passes only because it changes {}", join(restored, ", ")));
  if (has_person) {
    fix.warnings.push_back("the change " + fix.suppressions.back());
    for (auto& target : fix.targets) target.proof = Proof::none;
    return std::nullopt;
  }
  auto refusal = silenced(fix.suppressions);
  refusal.excerpt = "Without that, " + failure->message();
  refusal.output = std::move(failure->output);
  return refusal;
}

}  // namespace fixwright
