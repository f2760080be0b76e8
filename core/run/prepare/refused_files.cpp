#include "core/run/prepare/refused_files.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/run/prepare/touched_lines.hpp"
#include "core/verify/named_files.hpp"

namespace fixwright {
namespace {

/// Returns the files that the task is expected to change.
Strings files_to_change(const Task& task) {
  if (task.targets.empty()) return {};
  const auto& first = task.targets[0];
  Strings paths;
  if (task.has_edits()) {
    for (const auto& file_fix : first.option->fix) paths.push_back(file_fix.path());
  } else {
    for (const auto& target : task.targets) paths.push_back(target.finding->place.path);
  }
  return paths;
}

/// Returns the candidate's files that the hook names, or all of them if it names none.
Strings files_refused(const Candidate& candidate, NamedFiles& named) {
  Strings all;
  Strings refused;
  for (const auto& [path, file] : candidate.change.base) {
    if (!file.after) continue;
    all.push_back(path);
    if (named.has_any({path})) refused.push_back(path);
  }
  return refused.empty() ? all : refused;
}

}  // namespace

const CommitUnit& RefusedFiles::tasks_for(const CommitUnit* unit) {
  current_ = unit;
  if (!joined_.contains(unit)) return *unit;
  widened_ = with_joined_tasks(*unit);
  return widened_;
}

SharedRefusal RefusedFiles::failure_of(const Task* task) const {
  const auto found = failures_.find(task);
  return found == failures_.end() ? nullptr : found->second;
}

const CommitUnit& RefusedFiles::tasks_in(const std::string& path) {
  if (tasks_by_file_.empty()) {
    for (const auto& task : run_.schedule.tasks) {
      for (const auto& file : files_to_change(task)) tasks_by_file_[file].push_back(&task);
    }
  }
  return tasks_by_file_[path];
}

CommitUnit RefusedFiles::with_joined_tasks(const CommitUnit& unit) {
  std::map<std::size_t, const Task*> by_number;
  for (const auto& [path, has_old_findings] : joined_[&unit]) {
    for (const auto* task : tasks_in(path)) by_number[task->number] = task;
  }
  for (const auto* task : unit) by_number[task->number] = task;

  CommitUnit tasks;
  std::set<FindingIndex> included;
  const auto is_settled = [&](FindingIndex needed) {
    return included.contains(needed) || run_.stack.state_of(needed) != Stack::FindingState::pending;
  };
  const std::set<const Task*> own(unit.begin(), unit.end());
  for (const auto& [number, task] : by_number) {
    // A fix never lands before what it depends on, or in the fixup of another commit.
    const bool can_join = !failures_.contains(task) && !run_.stack.open_targets(*task).empty() &&
                          task->fixup_subject == unit[0]->fixup_subject &&
                          std::ranges::all_of(task->dependencies, is_settled);
    if (!own.contains(task) && !can_join) continue;
    tasks.push_back(task);
    for (const auto& target : task->targets) included.insert(target.index);
  }
  return tasks;
}

bool RefusedFiles::learn_from(const Candidate& candidate, const Refusal& refusal) {
  if (!refusal.by_pre_commit_hook || candidate.fixes()[0]->task->undo() != nullptr) return false;
  NamedFiles named(refusal, run_.config().checks);
  auto paths = files_refused(candidate, named);
  std::erase_if(paths, [&](const std::string& path) { return kept_apart_.contains(path); });

  const auto tried = with_joined_tasks(*current_);
  for (const auto& path : paths) {
    const auto untouched = TouchedLines(candidate, path).untouched_among(named.lines_in(path));
    joined_[current_].try_emplace(path, !untouched.empty());
  }
  if (with_joined_tasks(*current_) != tried) return true;

  bool has_failures = false;
  for (const auto& path : paths) has_failures |= judge(candidate, path, named.lines_in(path), refusal);
  if (has_failures) return true;
  for (const auto& path : paths) {
    kept_apart_.insert(path);
    joined_[current_].erase(path);
  }
  return with_joined_tasks(*current_) != tried;
}

bool RefusedFiles::judge(const Candidate& candidate, const std::string& path, const Lines& named,
                         const Refusal& refusal) {
  const TouchedLines touched(candidate, path);
  const auto untouched = touched.untouched_among(named);
  if (!untouched.empty() && !accepted_.contains(path)) {
    auto tasks = tasks_in(path);
    for (const auto* fix : candidate.fixes()) {
      if (std::ranges::count(fix->files, path) > 0) tasks.push_back(fix->task);
    }
    record_failure(tasks, refusal_of_file(candidate, path, untouched, refusal));
    return true;
  }
  const auto bad_tasks = touched.sole_authors_of(named);
  if (bad_tasks.empty()) return false;
  record_failure(bad_tasks, refusal);
  // Unless the hook has objected to old findings, the remaining fixes can have commits of their own.
  auto& joined = joined_[current_];
  if (!joined.at(path)) joined.erase(path);
  return true;
}

Refusal RefusedFiles::refusal_of_file(const Candidate& candidate, const std::string& path, const Lines& lines,
                                      Refusal refusal) const {
  std::set<FindingIndex> fixed;
  for (const auto* fix : candidate.fixes()) {
    for (const auto& target : fix->targets) fixed.insert(target.index);
  }
  const TouchedLines touched(candidate, path);
  Strings remaining;
  for (FindingIndex index = 0; index < run_.schedule.findings.size(); ++index) {
    const auto& finding = run_.schedule.findings[index];
    if (finding.place.path != path || fixed.contains(index)) continue;
    // A hook that edits the file before it complains prints other line numbers, but still the rule.
    const bool is_named = lines.contains(touched.line_of(finding.place)) ||
                          (!finding.rule.empty() && contains(refusal.output, finding.rule));
    if (is_named)
      remaining.push_back(finding.rule.empty() ? finding.id : fmt::format("{} ({})", finding.id, finding.rule));
  }
  if (remaining.empty()) {
    for (const auto line : lines) remaining.push_back(fmt::format("line {}", line));
  }
  refusal.cause =
      fmt::format("the pre-commit hook checks all of {}, and even with every selected fix it still rejects {}", path,
                  first_few(std::move(remaining)));
  refusal.next = {Hint::Kind::fix_whole_file};
  return refusal;
}

void RefusedFiles::record_failure(const CommitUnit& tasks, Refusal refusal) {
  const auto failure = with_log(run_.stack.state().workspace().state, *tasks[0], std::move(refusal));
  for (const auto* task : tasks) failures_.try_emplace(task, failure);
}

void RefusedFiles::note_accepted(const Candidate& candidate) {
  for (const auto& [path, file] : candidate.change.base) accepted_.insert(path);
}

}  // namespace fixwright
