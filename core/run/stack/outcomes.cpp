#include "core/run/stack/outcomes.hpp"

#include <algorithm>

namespace fixwright {
namespace {

/// Adds an outcome for each of the result's targets. Only the first carries the diff.
void add_outcomes(TaskResult result, std::vector<Outcome>& outcomes) {
  const auto first = outcomes.size();
  outcomes.push_back({.refusal = result.refusal,
                      .commit = std::move(result.commit),
                      .files = std::move(result.files),
                      .validation = result.checks.validation,
                      .validation_note = std::move(result.checks.note),
                      .by_fixer = result.task->fixer() != nullptr,
                      .fixer_notes = std::move(result.fixer_notes),
                      .retries = result.retries,
                      .rewritten_by_hook = result.rewritten_by_hook,
                      .warnings = std::move(result.warnings),
                      .phase = result.task->phase});
  if (const auto* undo = result.task->undo()) {
    outcomes[first].option = "undo";
    for (const auto& finding : undo->entry->findings) {
      if (&finding != undo->entry->findings.data()) outcomes.push_back(outcomes[first]);
      outcomes.back().id = finding.id;
      outcomes.back().title = finding.title.empty() ? undo->entry->title : finding.title;
    }
  }
  for (std::size_t i = 0; i < result.targets.size(); ++i) {
    const auto& target = result.targets[i];
    // A finding that only shares the fix of a selected one has not failed when that fix does.
    if (target.choice == nullptr && result.refusal) continue;
    if (i > 0) outcomes.push_back(outcomes[first]);
    auto& outcome = outcomes.back();
    outcome.id = target.finding->id;
    outcome.proof = result.refusal ? Proof::none : target.proof;
    outcome.title = target.finding->title;
    outcome.option = target.option == nullptr ? "manual" : std::string(1, target.option->letter);
  }
  outcomes[first].diff = std::move(result.diff);
}

std::vector<TaskResult*> in_task_order(TaskResults& results) {
  std::vector<TaskResult*> sorted;
  sorted.reserve(results.size());
  for (auto& result : results) sorted.push_back(&result);
  const auto number_of = [](const TaskResult* result) { return result->task->number; };
  if (!std::ranges::is_sorted(sorted, {}, number_of)) std::ranges::stable_sort(sorted, {}, number_of);
  return sorted;
}

}  // namespace

std::vector<Outcome> outcomes_of(const Schedule& schedule, TaskResults results, const Refusal& unfinished) {
  const auto shared_refusal = std::make_shared<Refusal>(unfinished);
  std::vector<bool> has_result(schedule.findings.size());
  for (const auto& result : results) {
    for (const auto& target : result.targets) has_result[target.index] = true;
  }
  const auto is_unfinished = [&](const Target& target) {
    return target.choice != nullptr && !has_result[target.index];
  };

  std::vector<Outcome> outcomes;
  outcomes.reserve(std::max(schedule.findings.size(), schedule.tasks.size()));
  const auto sorted = in_task_order(results);
  auto next = sorted.begin();
  for (const auto& task : schedule.tasks) {
    const auto first = next;
    for (; next != sorted.end() && (*next)->task == &task; ++next) add_outcomes(std::move(**next), outcomes);

    TaskResult rest{.task = &task};
    std::ranges::copy_if(task.targets, std::back_inserter(rest.targets), is_unfinished);
    const bool is_unfinished_undo = task.undo() != nullptr && next == first;
    if (rest.targets.empty() && !is_unfinished_undo) continue;
    rest.refusal = shared_refusal;
    add_outcomes(std::move(rest), outcomes);
  }
  return outcomes;
}

}  // namespace fixwright
