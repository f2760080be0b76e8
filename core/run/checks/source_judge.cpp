#include "core/run/checks/source_judge.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <functional>

namespace fixwright {
namespace {

bool judges_edit(const Source& source, const Task& task) {
  const auto* edits = std::get_if<Task::Edits>(&task.source);
  if (edits == nullptr) return false;
  const bool is_own_safe_edit = edits->option->safety == Safety::safe && task.targets[0].source == &source;
  return !is_own_safe_edit &&
         std::ranges::any_of(edits->option->fix, [&](const FileFix& fix) { return source.covers(fix.path()); });
}

bool covers_any(const Source& source, const std::vector<const TaskResult*>& fixes) {
  return std::ranges::any_of(fixes, [&](const TaskResult* fix) {
    return fix->task->undo() == nullptr &&
           std::ranges::any_of(fix->files, [&](const std::string& path) { return source.covers(path); });
  });
}

bool refuses_tool_edit(const FindingAnchor& added) {
  if (is_parse_error(added)) return true;
  // A finding with a safe fix is work for the next round, such as an import that the edit has left unused.
  return is_at_least(added.severity, Severity::high) && !added.has_safe_fix;
}

}  // namespace

SourceJudge::SourceJudge(const Schedule& schedule, const Workspace& workspace, Layer base, Rescans& rescans)
    : workspace_(workspace), rescans_(rescans) {
  if (base != Layer::head) return;
  for (const auto& source : workspace.config.sources) {
    if (source.prove &&
        std::ranges::any_of(schedule.tasks, [&](const Task& task) { return judges_edit(source, task); }))
      judges_of_edits_.insert(&source);
  }
}

std::optional<Refusal> SourceJudge::ask(const Source& source, const BeforeAfter& trees, bool is_strict) {
  auto comparison = compare_trees(source, trees, rescans_);
  if (comparison.unusable && warned_of_.insert(&source).second) {
    workspace_.warn(fmt::format("the fixes are not checked for new findings of `{}`, because even without them {}.",
                                source.name, comparison.unusable->cause));
  }
  if (auto& failure = comparison.failure) {
    if (failure->code != Code::check_failed) return failure;
    failure->code = Code::new_findings;
    failure->cause = "with the change, " + failure->cause;
    return failure;
  }
  std::erase_if(comparison.added, std::not_fn(is_strict ? refuses_written_change : refuses_tool_edit));
  return comparison.added.empty() ? std::nullopt : std::optional(new_findings(comparison.added));
}

std::optional<Refusal> SourceJudge::judge(const std::vector<const TaskResult*>& fixes,
                                          const std::function<const BeforeAfter&()>& make_trees) {
  const bool is_strict = std::ranges::any_of(fixes, [](const TaskResult* fix) { return fix->task->needs_proof(); });
  for (const auto& source : workspace_.config.sources) {
    const bool is_judge = is_strict ? source.prove : judges_of_edits_.contains(&source);
    if (!is_judge || !covers_any(source, fixes)) continue;
    if (auto refusal = ask(source, make_trees(), is_strict)) return refusal;
  }
  return std::nullopt;
}

}  // namespace fixwright
