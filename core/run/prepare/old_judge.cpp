#include "core/run/prepare/old_judge.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/run/checks/proof_rules.hpp"

namespace fixwright {

std::optional<Refusal> OldJudge::check(const TaskResult& fix, const Patch& change) {
  const auto statuses = run_.checker.check(
      {&fix}, [&] { return run_.stack.before_and_after(change); }, std::nullopt);
  return statuses ? std::nullopt : std::optional(statuses.refusal());
}

std::optional<Refusal> OldJudge::failure_of(const TaskResult& fix, const Patch& change) {
  const auto proof = run_.prover.prove(fix.targets, change);
  if (proof.failure) return proof.failure;
  if (!proof.still_reported.empty()) return not_fixed(proof.still_reported);
  return check(fix, change);
}

std::optional<Refusal> OldJudge::failure_of_code(TaskResult fix, const Patch& code) {
  std::erase_if(fix.files, [&](const std::string& path) { return !code.contains(path); });
  auto failure = check(fix, code);
  // The finding may be the very reason why the old test fails.
  return failure && failure->fails_without_fix ? std::nullopt : failure;
}

std::optional<Refusal> OldJudge::judge(Candidate& candidate, bool has_person) {
  auto& fix = candidate.task_results[0];
  // A change that is known to silence something has no proof to lose.
  if (!fix.suppressions.empty()) return std::nullopt;
  const auto own_files = files_of(fix.targets);
  const auto is_own = [&](const std::string& path) { return std::ranges::count(own_files, path) > 0; };
  auto change = candidate.change.base;
  if (change.size() == 1 && is_own(change.begin()->first)) return std::nullopt;

  if (!judge_files_) judge_files_.emplace(run_.stack.state().workspace());
  Strings restored;
  Strings own_judge_files;
  for (const auto& [path, file] : change) {
    if (judge_files_.value().contains(path, file)) (is_own(path) ? own_judge_files : restored).push_back(path);
  }
  std::optional<Refusal> failure;
  if (!restored.empty()) {
    for (const auto& path : restored) change.erase(path);
    run_.show(fmt::format("checking {} with the old {}", fix.task->id(), restored[0]));
    failure = failure_of(fix, change);
  }
  if (!failure && !own_judge_files.empty() && change.size() > own_judge_files.size()) {
    for (const auto& path : own_judge_files) change.erase(path);
    restored = own_judge_files;
    run_.show(fmt::format("checking {} with the old {}", fix.task->id(), restored[0]));
    failure = failure_of_code(fix, change);
  }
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
