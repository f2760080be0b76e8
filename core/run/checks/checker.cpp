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
  return check.applies(fix.task->gate(), fix.files);
}

/// The fixes' files that the check covers and that `overlay` does not delete.
Strings files_for(const Check& check, const Fixes& fixes, const Patch& overlay) {
  std::set<std::string> files;
  for (const auto* fix : takes_files(check) ? fixes : Fixes()) {
    for (const auto& path : fix->files) {
      if (const auto file = overlay.find(path); file != overlay.end() && !file->second.after) continue;
      if (covers_file(check.cwd, check.files, path)) files.insert(path);
    }
  }
  return {files.begin(), files.end()};
}

Fixes covered_by(const Check& check, const Fixes& fixes, std::optional<CheckMode> mode) {
  Fixes covered;
  if (!mode || check.mode == mode)
    std::ranges::copy_if(fixes, std::back_inserter(covered),
                         [&](const TaskResult* fix) { return applies(check, *fix); });
  return covered;
}

CheckStatus skipped(const std::string& note) {
  return {Validation::skipped, note};
}

}  // namespace

Verdict Checker::verdict(const Trial& trial, const Snapshot& tree, const std::vector<const Check*>& first) {
  const std::size_t max_kept = trial.check.compare ? 4 : 64;
  auto& kept = verdicts_[&trial.check];
  const auto key = tree.key + nul_terminated(trial.files);
  const auto known = std::ranges::find(kept, key, [](const auto& entry) { return entry.first; });
  if (known != kept.end()) {
    kept.splice(kept.begin(), kept, known);
  } else {
    for (const auto* each : first) verify_(*each, {}, tree);
    kept.emplace_front(key, verify_(trial.check, trial.files, tree));
  }
  if (kept.size() > max_kept) kept.pop_back();
  return kept.front().second;
}

std::optional<Refusal> Checker::judge_plain(const Trial& trial) {
  auto with = verdict(trial, trial.step.after);
  auto& failure = with.failure;
  if (!failure || !with.ran_to_its_end || trial.is_gate || (failure->could_not_start && trial.check.optional))
    return failure;
  if (trial.care == Care::hasty && !takes_files(trial.check)) return failure;
  const auto without = verdict(trial, trial.step.before, trial.earlier);
  if (!without.failure || !without.ran_to_its_end) return failure;
  if (failure->could_not_start || without.failure->could_not_start) {
    failure->fails_without_fix = failure->could_not_start && without.failure->could_not_start;
    return failure;
  }
  // The message is shared, so the log is the only place for what the check said of this fix. But a fixer may be meant
  // to mend this very check, and its next try needs to know how far it got.
  return Refusal{
      .code = Code::check_failed,
      .cause =
          fmt::format("the check `{}` also fails without the fix. Mend that first (a linter may use `compare = true`)",
                      trial.check.name),
      .excerpt = (trial.from_fixer ? failure : without.failure)->excerpt,
      .output = fmt::format("Without the fix:\n{}\nWith the fix:\n{}", without.failure->output, failure->output),
      .fails_without_fix = !takes_files(trial.check)};
}

std::optional<Refusal> Checker::judge_comparing(const Trial& trial) {
  constexpr std::size_t max_shown = 20;
  auto before = verdict(trial, trial.step.before);
  if (before.failure) {
    before.failure->fails_without_fix = !takes_files(trial.check) || before.failure->could_not_start;
    return before.failure;
  }
  const auto after = verdict(trial, trial.step.after);
  if (after.failure) return after.failure;
  auto trouble = after.unfinished;
  std::erase_if(trouble, [&](const auto& each) { return std::ranges::count(before.unfinished, each) > 0; });
  if (!trouble.empty()) {
    return Refusal{.code = Code::check_failed,
                   .cause = fmt::format("the check `{}` no longer finishes", trial.check.name),
                   .excerpt = join(trouble, "\n")};
  }

  Strings fresh;
  for (const auto index : match(*before.findings, *after.findings, trial.step.change).added) {
    const auto& anchor = (*after.findings)[index];
    fresh.push_back(fmt::format("{}: {} {}", anchor.path, anchor.rule, anchor.title));
  }
  if (fresh.empty()) return std::nullopt;
  Refusal refusal{.code = Code::check_failed,
                  .cause = fmt::format("the check `{}` has {}", trial.check.name, counted(fresh.size(), "new finding")),
                  .output = join(fresh, "\n")};
  fresh.resize(std::min(fresh.size(), max_shown));
  refusal.excerpt = join(fresh, "\n");
  return refusal;
}

std::optional<Refusal> Checker::judge(const Trial& trial) {
  return trial.check.compare ? judge_comparing(trial) : judge_plain(trial);
}

std::vector<Query> Checker::queries(const Fixes& fixes, const std::function<BeforeAfter()>& step,
                                    std::optional<CheckMode> mode) const {
  std::vector<Query> found;
  std::optional<BeforeAfter> trees;
  for (const auto& check : checks_) {
    const auto covered = covered_by(check, fixes, mode);
    if (covered.empty()) continue;
    if (!trees) trees = step();
    const auto files = files_for(check, covered, trees->after.overlay);
    if (takes_files(check) && files.empty()) continue;
    if (takes_files(check) && check.compare) found.push_back({&check, files, trees->before});
    found.push_back({&check, files, trees->after});
  }
  return found;
}

Result<std::vector<CheckStatus>> Checker::check(const Fixes& fixes, const std::function<BeforeAfter()>& step,
                                                std::optional<CheckMode> mode, Care care) {
  std::vector<CheckStatus> shown(fixes.size());
  std::vector<const Check*> earlier;
  std::optional<BeforeAfter> trees;
  for (const auto& check : checks_) {
    const auto covered = covered_by(check, fixes, mode);
    if (covered.empty()) continue;
    if (!trees) trees = step();
    const bool is_gate = std::ranges::none_of(covered, [](const TaskResult* fix) { return fix->task->gate().empty(); });
    const Trial trial{check,
                      files_for(check, covered, trees->after.overlay),
                      *trees,
                      is_gate,
                      covered[0]->task->fixer() != nullptr,
                      care,
                      earlier};
    if (!takes_files(check) && !check.compare) earlier.push_back(&check);

    CheckStatus result{Validation::success};
    if (takes_files(check) && trial.files.empty()) {
      // A check that is given nothing to look at has not passed.
      result = is_gate ? skipped(fmt::format("the check `{}` covers no changed file", check.name)) : CheckStatus();
    } else if (auto refusal = judge(trial)) {
      if (!refusal->could_not_start || (!check.optional && !is_gate)) return std::move(*refusal);
      result = skipped(fmt::format("the check `{}` could not start", check.name));
    }
    for (std::size_t i = 0, next = 0; next < covered.size(); ++i) {
      if (fixes[i] != covered[next]) continue;
      shown[i].add(result);
      ++next;
    }
  }
  for (std::size_t i = 0; i < fixes.size(); ++i) {
    const auto gate = fixes[i]->task->gate();
    if (!gate.empty() && std::ranges::none_of(checks_, [&](const Check& check) { return applies(check, *fixes[i]); }))
      shown[i].add(skipped(fmt::format("no check is named `{}`", gate)));
  }
  return shown;
}

}  // namespace fixwright
