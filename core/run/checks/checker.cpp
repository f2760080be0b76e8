#include "core/run/checks/checker.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "core/config/command_directory.hpp"
#include "core/exec/shell.hpp"

namespace fixwright {
namespace {

using Fixes = std::vector<const TaskResult*>;

bool applies(const Check& check, const TaskResult& fix) {
  return check.applies(fix.task->evaluation_check(), fix.files);
}

/// Returns the arguments for `{files}`: the fixes' files that the check covers and that `overlay` does not delete.
Strings files_for(const Check& check, const Fixes& fixes, const Patch& overlay) {
  if (!takes_files(check)) return {};
  std::set<std::string> files;
  for (const auto* fix : fixes) {
    for (const auto& path : fix->files) {
      if (const auto file = overlay.find(path); file != overlay.end() && !file->second.after) continue;
      if (covers_file(check.cwd, check.files, path)) files.insert(path);
    }
  }
  return {files.begin(), files.end()};
}

CheckStatus skipped(const std::string& note) {
  return {Validation::skipped, note};
}

/// Adds `status` to the entry in `statuses` of each `covered` fix. `covered` is a subsequence of `fixes`.
void add_status(const CheckStatus& status, const Fixes& covered, const Fixes& fixes,
                std::vector<CheckStatus>& statuses) {
  for (std::size_t i = 0, next = 0; next < covered.size(); ++i) {
    if (fixes[i] != covered[next]) continue;
    statuses[i].add(status);
    ++next;
  }
}

}  // namespace

Fixes Checker::covered_by(const Check& check, const Fixes& fixes, std::optional<CheckMode> mode) const {
  if (mode && check.mode != mode) return {};
  const bool checks_every_fix = base_ == Layer::head || check.is_from_request;
  Fixes covered;
  std::ranges::copy_if(fixes, std::back_inserter(covered), [&](const TaskResult* fix) {
    return (checks_every_fix || fix->task->needs_proof()) && applies(check, *fix);
  });
  return covered;
}

Verdict Checker::verdict(const CheckRequest& request, const Snapshot& tree,
                         const std::vector<const Check*>& prerequisites) {
  // A comparing check's verdict holds all of its findings, so fewer of those are kept.
  const std::size_t capacity = request.check.compare ? 4 : 64;
  auto& cache = verdicts_.try_emplace(&request.check, capacity).first->second;
  auto key = tree.key + nul_terminated(request.files);
  if (const auto* cached = cache.find(key)) return *cached;
  for (const auto* prerequisite : prerequisites) verify_(*prerequisite, {}, tree);
  return cache.insert(std::move(key), verify_(request.check, request.files, tree));
}

std::optional<Refusal> Checker::evaluate_plain(const CheckRequest& request) {
  auto with = verdict(request, request.trees.after);
  auto& failure = with.failure;
  if (!failure || !with.exited_normally || request.is_evaluation_check ||
      (failure->could_not_start && request.check.optional))
    return failure;
  if (request.on_failure == OnFailure::skip_baseline_run && !takes_files(request.check)) return failure;

  const auto without = verdict(request, request.trees.before, request.prerequisites);
  if (!without.failure || !without.exited_normally) return failure;
  if (failure->could_not_start || without.failure->could_not_start) {
    failure->fails_without_fix = failure->could_not_start && without.failure->could_not_start;
    return failure;
  }
  // Many fixes get this same message, so its excerpt is from the baseline run and only the log has the run with the
  // fix. A fixer is the exception: its job may be to repair this very check, and its next attempt needs to see how far
  // it got.
  return Refusal{
      .code = Code::check_failed,
      .cause = fmt::format("the check `{}` also fails without the fix. Make it pass first. If it is a linter, set "
                           "`compare = true` on it, so that only new findings fail it",
                           request.check.name),
      .excerpt = (request.from_fixer ? failure : without.failure)->excerpt,
      .output = fmt::format("Without the fix:\n{}\nWith the fix:\n{}", without.failure->output, failure->output),
      .fails_without_fix = !takes_files(request.check)};
}

std::optional<Refusal> Checker::evaluate_comparing(const CheckRequest& request) {
  constexpr std::size_t max_shown = 20;
  auto before = verdict(request, request.trees.before);
  if (before.failure) {
    before.failure->fails_without_fix = !takes_files(request.check) || before.failure->could_not_start;
    return before.failure;
  }
  const auto after = verdict(request, request.trees.after);
  if (after.failure) return after.failure;
  auto new_problems = after.unfinished;
  std::erase_if(new_problems, [&](const auto& each) { return std::ranges::count(before.unfinished, each) > 0; });
  if (!new_problems.empty()) {
    return Refusal{.code = Code::check_failed,
                   .cause = fmt::format("the check `{}` no longer finishes with the fix", request.check.name),
                   .excerpt = join(new_problems, "\n")};
  }

  Strings introduced;
  for (const auto index : match(*before.findings, *after.findings, request.trees.change).added) {
    const auto& anchor = (*after.findings)[index];
    introduced.push_back(fmt::format("{}: {} {}", anchor.path, anchor.rule, anchor.title));
  }
  if (introduced.empty()) return std::nullopt;
  Refusal refusal{
      .code = Code::check_failed,
      .cause = fmt::format("the check `{}` reports {}", request.check.name, counted(introduced.size(), "new finding")),
      .output = join(introduced, "\n")};
  introduced.resize(std::min(introduced.size(), max_shown));
  refusal.excerpt = join(introduced, "\n");
  return refusal;
}

std::optional<Refusal> Checker::evaluate(const CheckRequest& request) {
  return request.check.compare ? evaluate_comparing(request) : evaluate_plain(request);
}

std::vector<Query> Checker::queries(const Fixes& fixes, const std::function<BeforeAfter()>& make_trees,
                                    std::optional<CheckMode> mode) const {
  std::vector<Query> all;
  std::optional<BeforeAfter> trees;
  for (const auto& check : checks_) {
    const auto covered = covered_by(check, fixes, mode);
    if (covered.empty()) continue;
    if (!trees) trees = make_trees();
    const auto files = files_for(check, covered, trees->after.overlay);
    if (takes_files(check) && files.empty()) continue;
    if (takes_files(check) && check.compare) all.push_back({&check, files, trees->before});
    all.push_back({&check, files, trees->after});
  }
  return all;
}

bool Checker::fails_without_fixes(const CheckRequest& request) {
  const auto without = verdict(request, request.trees.before, request.prerequisites);
  return without.failure && without.exited_normally;
}

Result<CheckStatus> Checker::status_for(const CheckRequest& request) {
  const auto& check = request.check;
  if (takes_files(check) && request.files.empty()) {
    // A check that has no file to look at has not passed.
    if (request.is_evaluation_check) return skipped(fmt::format("the check `{}` covers no changed file", check.name));
    return CheckStatus();
  }
  auto refusal = evaluate(request);
  if (!refusal) return CheckStatus{Validation::success};
  if (refusal->could_not_start && (check.optional || request.is_evaluation_check))
    return skipped(fmt::format("the check `{}` could not start", check.name));
  const bool may_fail_anyway =
      base_ != Layer::head && refusal->code == Code::check_failed && !request.is_evaluation_check;
  if (may_fail_anyway && fails_without_fixes(request))
    return skipped(fmt::format("the check `{}` also fails on your uncommitted work without the fix", check.name));
  return std::move(*refusal);
}

Result<std::vector<CheckStatus>> Checker::check(const Fixes& fixes, const std::function<BeforeAfter()>& make_trees,
                                                std::optional<CheckMode> mode, OnFailure on_failure) {
  std::vector<CheckStatus> statuses(fixes.size());
  std::vector<const Check*> prerequisites;
  std::optional<BeforeAfter> made;
  const auto trees = [&]() -> const BeforeAfter& {
    if (!made) made = make_trees();
    return made.value();
  };
  // The sources come first, because they are usually much quicker than the tests.
  if (sources_ != nullptr && mode != CheckMode::each) {
    if (auto refusal = sources_->judge(fixes, trees)) return std::move(*refusal);
  }
  for (const auto& check : checks_) {
    const auto covered = covered_by(check, fixes, mode);
    if (covered.empty()) continue;
    const bool is_evaluation_check =
        std::ranges::none_of(covered, [](const TaskResult* fix) { return fix->task->evaluation_check().empty(); });
    const auto status = status_for({.check = check,
                                    .files = files_for(check, covered, trees().after.overlay),
                                    .trees = trees(),
                                    .is_evaluation_check = is_evaluation_check,
                                    .from_fixer = covered[0]->task->fixer() != nullptr,
                                    .on_failure = on_failure,
                                    .prerequisites = prerequisites});
    if (!status) return status.refusal();
    add_status(*status, covered, fixes, statuses);
    if (!takes_files(check) && !check.compare) prerequisites.push_back(&check);
  }

  // An evaluation report may name a check that is not configured.
  for (std::size_t i = 0; i < fixes.size(); ++i) {
    const auto wanted = fixes[i]->task->evaluation_check();
    if (!wanted.empty() && std::ranges::none_of(checks_, [&](const Check& check) { return applies(check, *fixes[i]); }))
      statuses[i].add(skipped(fmt::format("no check is named `{}`", wanted)));
  }
  return statuses;
}

}  // namespace fixwright
