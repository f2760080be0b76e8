#include "core/run/stack/accounting.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <unordered_map>
#include <unordered_set>

#include "core/base/clock.hpp"

namespace fixwright {
namespace {

LedgerEntry record_of(const TaskResult& fix, const Listing& committed, std::string name) {
  LedgerEntry record{std::move(name), fix.commit};
  if (const auto* undo = fix.task->undo()) {
    record.findings = {*undo->finding};
    record.undoes = undo->entry->name;
    return record;
  }
  // These are for the message of an undo, which only a commit can have.
  if (!record.commit.empty()) {
    record.scope = fix.targets[0].finding->scope();
    record.title = fix.targets[0].title();
  }
  for (const auto& target : fix.targets) record.findings.push_back({target.finding->id, target.finding->key});
  for (const auto& file : *fix.committed) {
    auto& part = record.parts.emplace_back(StoredFix::of(file));
    // An undo brings a removed file back with its mode.
    if (part.action == Action::remove)
      part.executable = committed.find(part.path).value_or(Entry()).mode == Mode::executable;
  }
  return record;
}

void add_outcomes(TaskResult task_result, std::vector<Outcome>& outcomes) {
  const auto first = outcomes.size();
  outcomes.push_back({.refusal = task_result.refusal,
                      .commit = std::move(task_result.commit),
                      .files = std::move(task_result.files),
                      .validation = task_result.checks.validation,
                      .validation_note = std::move(task_result.checks.note),
                      .by_fixer = task_result.task->fixer() != nullptr,
                      .retries = task_result.retries,
                      .rewritten_by_hook = task_result.rewritten_by_hook,
                      .warnings = std::move(task_result.warnings),
                      .phase = task_result.task->phase});
  if (const auto* undo = task_result.task->undo()) {
    outcomes[first].id = undo->finding->id;
    outcomes[first].title = undo->entry->title;
    outcomes[first].option = "undo";
  }
  for (const auto& target : task_result.targets) {
    if (target.choice == nullptr && task_result.refusal) continue;
    auto& outcome = &target == task_result.targets.data() ? outcomes[first] : outcomes.emplace_back(outcomes[first]);
    outcome.id = target.finding->id;
    outcome.proof = task_result.refusal ? Proof::none : target.proof;
    outcome.title = target.finding->title;
    outcome.option = target.option == nullptr ? "manual" : std::string(1, target.option->letter);
  }
  outcomes[first].diff = std::move(task_result.diff);
}

}  // namespace

std::future<LedgerAddition> records_of(const Candidate& candidate, const RepoState& state, const std::string& run) {
  constexpr std::size_t worth_a_thread = 500;
  const auto launch = candidate.task_results.size() < worth_a_thread ? std::launch::deferred : std::launch::async;
  auto written = std::async(launch, [&candidate, &state, prefix = fmt::format("{}.{:x}-", run, now_ns())] {
    std::size_t number = 0;
    LedgerAddition records(candidate.task_results.size());
    for (const auto* fix : candidate.taken())
      records.add(record_of(*fix, state.committed(), prefix + std::to_string(number++)));
    return records;
  });
  std::unordered_set<const char*> kept;
  for (const auto* fix : candidate.taken()) {
    for (const auto& part : *fix->committed) {
      if (fix->task->undo() == nullptr && kept.insert(part.baseline().view().data()).second)
        state.keep(part.path(), part.baseline());
    }
  }
  return written;
}

std::vector<Outcome> outcomes_of(const Schedule& schedule, TaskResults task_results, const Refusal& unfinished) {
  const auto shared = std::make_shared<Refusal>(unfinished);
  std::vector<bool> has_ended(schedule.findings.size());
  std::vector<TaskResult*> in_order;
  for (auto& task_result : task_results) {
    for (const auto& target : task_result.targets) has_ended[target.index] = true;
    in_order.push_back(&task_result);
  }
  const auto number_of = [](const TaskResult* task_result) { return task_result->task->number; };
  if (!std::ranges::is_sorted(in_order, {}, number_of)) std::ranges::stable_sort(in_order, {}, number_of);

  std::vector<Outcome> outcomes;
  outcomes.reserve(std::max(schedule.findings.size(), schedule.tasks.size()));
  auto next = in_order.begin();
  for (const auto& task : schedule.tasks) {
    const auto first = next;
    for (; next != in_order.end() && (*next)->task == &task; ++next) add_outcomes(std::move(**next), outcomes);
    TaskResult rest{.task = &task};
    std::ranges::copy_if(task.targets, std::back_inserter(rest.targets),
                         [&](const Target& each) { return each.choice != nullptr && !has_ended[each.index]; });
    if (rest.targets.empty() && (task.undo() == nullptr || next != first)) continue;
    rest.refusal = shared;
    add_outcomes(std::move(rest), outcomes);
  }
  return outcomes;
}

}  // namespace fixwright
