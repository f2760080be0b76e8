#include "core/run/fixes/fix_provider.hpp"

#include <fmt/core.h>

#include "core/system/paths.hpp"
#include "core/text/diff.hpp"
#include "core/tracking/place_follower.hpp"

namespace fixwright {

Result<const Fix*> FixProvider::from_fixer(TaskResult& task_result) {
  const auto& task = *task_result.task;
  if (const auto& finding = *task.targets[0].finding; finding.path_rules_out_fixer()) return *finding.path_problem();
  if (options_.purpose == Purpose::preview) {
    task_result.warnings = {fmt::format("the fixer `{}` would run", task.fixer()->name)};
    return nullptr;
  }
  auto answer = calls_.result_for(task, task_result.targets);
  task_result.targets = calls_.undisputed(task_result.targets);
  task_result.fixer_notes = std::move(answer.notes);
  task_result.warnings = std::move(answer.warnings);
  return answer.fix;
}

Result<const Fix*> FixProvider::from_user(const Finding& finding) {
  if (finding.files().empty()) {
    if (finding.path_problem()) return *finding.path_problem();
    return Refusal{Code::unsupported,
                   "the finding names no file, so fixwright cannot tell which of your changes fix it. Stage them and "
                   "run `fixwright commit`"};
  }
  if (options_.hunks == Hunks::near) return from_user_near(finding.place);
  Patch patch;
  for (const auto& path : finding.files()) {
    const auto working = stack_.differing_text(Layer::working, path);
    if (!working) continue;
    auto& file = patch[path];
    file = FileChange::between(stack_.base_text(path), *working);
    if (!file.before) file.executable = file_info(join_path(stack_.state().root(), path)).executable();
  }
  if (patch.empty())
    return Refusal{Code::no_fix, fmt::format("you have no uncommitted changes in {}", join(finding.files(), ", "))};
  return keep(patch);
}

Result<const Fix*> FixProvider::from_user_near(const Place& place) {
  constexpr std::size_t context_lines = 3;
  const auto head = place.resolved && place.line > 0 ? stack_.base_text(place.path) : std::nullopt;
  if (!head)
    return Refusal{Code::unsupported,
                   "the finding is not on a committed line, so fixwright cannot tell which of your changes fix it. "
                   "Stage them and run `fixwright commit`"};
  const auto working = stack_.differing_text(Layer::working, place.path).value_or(head).value_or(*head);
  PlaceFollower follower(*head);
  const auto line_of = [&](std::size_t offset) { return follower.lines().position(offset).line; };
  const auto last_line_of = [&](Range range) { return line_of(range.end - (range.size() > 0 ? 1 : 0)); };
  const auto finding_range = follower.range_of(place);
  auto hunks = diff(*head, working, Granularity::lines).parts();
  std::erase_if(hunks, [&](const Replacement& hunk) {
    return last_line_of(hunk.range) + context_lines < line_of(finding_range.begin) ||
           line_of(hunk.range.begin) > last_line_of(finding_range) + context_lines;
  });
  if (hunks.empty()) return Refusal{Code::no_fix, "you have no uncommitted changes near " + place.where()};
  return keep(Patch{{place.path, FileChange::between(head, Change::make(*head, std::move(hunks)).value().apply())}});
}

Result<const Fix*> FixProvider::from_ledger(const LedgerEntry& entry) {
  Patch patch;
  for (const auto& part : entry.parts) {
    auto reverted = stack_.applied_fixes().withdraw(entry, part, stack_.base_text(part.path), options_.base);
    if (!reverted) {
      const auto advice = stack_.applied_fixes().is_in_history(entry) ? ". Try `git revert " + entry.commit + '`' : "";
      return Refusal{Code::stale, fmt::format("the fixed text in {} has changed since{}", part.path, advice)};
    }
    if (reverted->before != reverted->after || reverted->executable) patch[part.path] = std::move(*reverted);
  }
  if (patch.empty()) return Refusal{Code::conflict, "other fixes share all of its edits. Undo those first"};
  // Each undo holds its own copy of its files, which nothing reads once it is composed. Freeing it bounds the memory.
  if (last_undo_ != nullptr) last_undo_->clear();
  last_undo_ = &kept_.emplace_back(fix_of(patch));
  return last_undo_;
}

Result<const Fix*> FixProvider::find_fix(TaskResult& task_result) {
  const auto& task = *task_result.task;
  if (const auto* undo = task.undo()) return from_ledger(*undo->entry);
  const auto& finding = *task_result.targets[0].finding;
  // Another process may have fixed the finding since it was selected.
  if (stack_.applied_fixes().has_fixed(finding)) return Refusal{Code::already_fixed, "it is already fixed"};
  if (task.fixer() != nullptr) return from_fixer(task_result);
  if (task.own_fix() != nullptr) return keep(task.own_fix()->patch);
  if (!task.has_edits()) return from_user(finding);
  const auto& option = *std::get<Task::Edits>(task.source).option;
  if (option.problem) return *option.problem;
  if (option.is_prose_only())
    return Refusal{Code::no_fix, "the report suggests no edits, and no fixer covers the finding"};
  return &option.fix;
}

std::optional<Refusal> FixProvider::fix_for(TaskResult& task_result) {
  const auto fix = find_fix(task_result);
  if (!fix) return fix.refusal();
  task_result.fix = *fix;
  task_result.final_fix = *fix;
  return task_result.fix == nullptr ? std::nullopt : guard_.check(*task_result.task, *task_result.fix);
}

}  // namespace fixwright
