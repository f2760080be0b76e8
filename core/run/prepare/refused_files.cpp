#include "core/run/prepare/refused_files.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/base/distinct_paths.hpp"
#include "core/run/prepare/touched_lines.hpp"
#include "core/text/line_index.hpp"
#include "core/verify/comparison.hpp"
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

bool is_hook_failure_without_fix(const Refusal& refusal) {
  return refusal.code == Code::hook_failed && refusal.fails_without_fix;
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
  if (!refusal.by_pre_commit_hook && !is_hook_failure_without_fix(refusal)) return false;
  if (candidate.fixes()[0]->task->undo() != nullptr) return false;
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
  if (refusal.by_pre_commit_hook) {
    for (const auto& path : paths) has_failures |= judge(candidate, path, named.lines_in(path), refusal);
  }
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
    const auto next_round = refusal_of_next_round(candidate, path, named, refusal);
    record_failure(tasks, next_round ? *next_round : refusal_of_file(candidate, path, untouched, refusal));
    return true;
  }
  const auto bad_tasks = touched.sole_authors_of(named);
  if (bad_tasks.empty()) return false;
  record_failure(bad_tasks, refusal_of_next_round(candidate, path, named, refusal).value_or(refusal));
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
  refusal.next = {Hint::Kind::fix_whole_file};
  if (remaining.empty()) {
    // The hook may run a tool whose findings we do not know, or the fixes may have caused its complaint.
    for (const auto line : lines) remaining.push_back(fmt::format("line {}", line));
    refusal.next = {Hint::Kind::finish_by_hand};
  }
  refusal.cause =
      fmt::format("the pre-commit hook checks all of {}, and even with every selected fix it still rejects {}", path,
                  first_few(std::move(remaining)));
  return refusal;
}

std::optional<Refusal> RefusedFiles::refusal_of_next_round(const Candidate& candidate, const std::string& path,
                                                           const Lines& named, Refusal refusal) const {
  std::set<const Source*> sources;
  for (const auto* fix : candidate.fixes()) {
    for (const auto& target : fix->targets) {
      if (target.source != nullptr && target.source->prove && target.source->covers(path))
        sources.insert(target.source);
    }
  }
  const LineIndex lines(candidate.change.base.at(path).after.value(), {Unit::byte});
  auto unexplained = named;
  Strings brought;
  for (const auto* source : sources) {
    const auto trees = run_.stack.before_and_after(candidate.change.base);
    for (const auto& added : compare_trees(*source, trees, run_.rescans).added) {
      if (added.path != path || !added.text || !added.has_safe_fix) continue;
      const auto line = lines.position(added.range.begin).line + 1;
      if (unexplained.erase(line) > 0) brought.push_back(fmt::format("{} on line {}", added.rule, line));
    }
  }
  if (brought.empty() || !unexplained.empty()) return std::nullopt;
  refusal.cause =
      fmt::format("the pre-commit hook rejects {} of {}, which the linter reports only after the fix and can fix too",
                  first_few(std::move(brought)), path);
  refusal.next = {Hint::Kind::fix_rounds_before_committing};
  return refusal;
}

void RefusedFiles::blame_other_files(const Candidate& candidate, Refusal& refusal) {
  if (!is_hook_failure_without_fix(refusal)) return;
  if (!named_without_fix_) {
    DistinctPaths with_findings;
    for (const auto& finding : run_.schedule.findings) with_findings.add(finding.files());
    NamedFiles named(refusal, run_.config().checks);
    auto paths = with_findings.paths();
    std::erase_if(paths, [&](const std::string& path) { return !named.has_any({path}); });
    named_without_fix_ = std::move(paths);
  }
  const auto& paths = named_without_fix_.value();
  if (std::ranges::all_of(paths, [&](const std::string& path) { return candidate.change.base.contains(path); })) return;
  // The list has the candidate's own files too, so that all fixes of the run share one message.
  refusal.cause = fmt::format(
      "a commit hook also fails without the fix, because it checks other files too. It rejects {}", first_few(paths));
  refusal.next = {Hint::Kind::fix_before_committing};
}

void RefusedFiles::record_failure(const CommitUnit& tasks, Refusal refusal) {
  const auto failure = with_log(run_.stack.state().workspace().state, *tasks[0], std::move(refusal));
  for (const auto* task : tasks) failures_.try_emplace(task, failure);
}

void RefusedFiles::note_accepted(const Candidate& candidate) {
  for (const auto& [path, file] : candidate.change.base) accepted_.insert(path);
}

}  // namespace fixwright
