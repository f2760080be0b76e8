#include "core/run/prepare/candidate_builder.hpp"

#include <algorithm>
#include <unordered_set>
#include <utility>

#include "core/run/prepare/rewritten_fixes.hpp"

namespace fixwright {
namespace {

Strings sorted_paths_of(const Fix& fix) {
  Strings paths;
  for (const auto& file_fix : fix) paths.push_back(file_fix.path());
  std::ranges::sort(paths);
  return paths;
}

class CandidateBuilder {
public:
  CandidateBuilder(const RunContext& run, const KnownFailures& failures, Intent intent)
      : run_(run), failures_(failures), intent_(intent), composer_(run.stack.composer()) {}

  Candidate build(Tasks tasks) {
    Candidate candidate;
    candidate.task_results.reserve(tasks.size());
    for (const auto* task : tasks) {
      auto targets = run_.stack.open_targets(*task);
      if (targets.empty() && task->undo() == nullptr) continue;
      if (task->fixer() != nullptr) {
        add_fixer_results(*task, targets, candidate.task_results);
      } else {
        candidate.task_results.push_back(result_of(*task, std::move(targets)));
      }
    }
    candidate.change = composer_.finish();
    return candidate;
  }

private:
  /// Adds one result for the targets that the fixer has not disputed, and after it one for each dispute.
  void add_fixer_results(const Task& task, const Targets& targets, TaskResults& results) {
    if (auto undisputed = run_.calls.undisputed(targets); !undisputed.empty()) {
      auto result = result_of(task, std::move(undisputed));
      if (!result.targets.empty()) results.push_back(std::move(result));
    }
    for (const auto& target : targets) {
      const auto* dispute = run_.calls.dispute_of(target.index);
      if (dispute == nullptr) continue;
      results.push_back(
          {.task = &task, .targets = {target}, .refusal = dispute->refusal, .fixer_notes = dispute->notes});
      failed_here_.insert(target.index);
    }
  }

  TaskResult result_of(const Task& task, Targets targets) {
    const auto retries = run_.calls.retries_of(targets);
    TaskResult result{.task = &task, .targets = std::move(targets), .retries = retries};
    if (const auto failure = failures_.find(&task); failure != failures_.end()) {
      result.refusal = failure->second;
    } else if (auto refusal = add_fix(result)) {
      // A speculative candidate is built again for real, and only that one should leave a log.
      if (intent_ == Intent::speculative) refusal->output.clear();
      result.refusal = with_log(run_.stack.state().workspace().state, task, std::move(*refusal));
    }
    if (result.has_fix()) result.files = sorted_paths_of(*result.fix);
    if (result.refusal && blocks_dependents(*result.refusal)) {
      for (const auto& target : result.targets) failed_here_.insert(target.index);
    }
    return result;
  }

  std::optional<Refusal> add_fix(TaskResult& result) {
    for (const auto needed : result.task->dependencies) {
      if (run_.stack.state_of(needed) == Stack::FindingState::failed || failed_here_.contains(needed)) {
        return dependency_failed(run_.schedule.findings[needed]);
      }
    }
    if (auto refusal = run_.provider.fix_for(result)) return refusal;
    // A preview calls no fixer, so a fixer's task has neither a fix nor a refusal there.
    if (result.fix == nullptr) return std::nullopt;
    return composer_.add(*result.fix, result.task->has_edits() ? result.targets[0].finding->tool : "");
  }

  const RunContext& run_;
  const KnownFailures& failures_;
  Intent intent_;
  Composer composer_;
  std::unordered_set<FindingIndex> failed_here_;  ///< The stack does not know of these failures yet.
};

/// Sets the final fix of each of the candidate's fixes to its share of `patch`, and returns the shares.
std::vector<const Fix*> record_shares(const RunContext& run, Candidate& candidate, const Patch& patch) {
  std::vector<TaskResult*> results;
  std::vector<const Fix*> fixes;
  for (auto& result : candidate.task_results) {
    if (!result.has_fix()) continue;
    results.push_back(&result);
    fixes.push_back(result.fix);
  }
  std::vector<const Fix*> shares;
  for (auto& share : divide_rewrite(fixes, patch, run.stack.applied_fixes().tracker(), run.options.base)) {
    const auto* kept = run.provider.keep(std::move(share.fix));
    for (const auto member : share.members) results[member]->final_fix = kept;
    shares.push_back(kept);
  }
  return shares;
}

/// Unstaged changes can keep a staged fix out of the working file, and that must not keep the other fixes out too. So
/// this composes the shares one by one. Returns nothing unless they give the same staged texts as `whole`.
std::optional<Changeset> compose_apart(const RunContext& run, const std::vector<const Fix*>& shares,
                                       const Changeset& whole) {
  auto composer = run.stack.composer();
  for (const auto* share : shares) {
    if (composer.add(*share)) return std::nullopt;
  }
  auto change = composer.finish();
  const auto has_same_result = [](const auto& one, const auto& other) {
    return one.first == other.first && one.second.after == other.second.after;
  };
  return std::ranges::equal(change.base, whole.base, has_same_result) ? std::optional(std::move(change)) : std::nullopt;
}

}  // namespace

SharedRefusal with_log(const StateDirectory& state, const Task& task, Refusal refusal) {
  if (!refusal.output.empty()) refusal.log = state.keep_log(task.id(), std::exchange(refusal.output, {}));
  return std::make_shared<Refusal>(std::move(refusal));
}

Candidate build_candidate(const RunContext& run, Tasks tasks, const KnownFailures& failures, Intent intent) {
  return CandidateBuilder(run, failures, intent).build(tasks);
}

std::optional<Refusal> replace_patch(const RunContext& run, Candidate& candidate, const Patch& patch) {
  const auto* fix = run.provider.keep(patch);
  auto composer = run.stack.composer();
  if (auto refusal = composer.add(*fix)) return refusal;

  auto change = composer.finish();
  auto& first = candidate.first_fix();
  if (candidate.fixes().size() == 1) {
    first.final_fix = fix;
    first.files = sorted_paths_of(*fix);
  } else {
    const auto shares = record_shares(run, candidate, patch);
    if (run.options.destination == Destination::index) change = compose_apart(run, shares, change).value_or(change);
    // A check covers only the files of some fix, so a file that the rewrite has added goes to the first fix.
    for (const auto& [path, file] : patch) {
      if (!candidate.change.base.contains(path)) first.files.push_back(path);
    }
  }
  candidate.change = std::move(change);
  return std::nullopt;
}

}  // namespace fixwright
