#include "core/run/stack/candidate.hpp"

#include <algorithm>

namespace fixwright {

void CheckStatus::add(const CheckStatus& more) {
  if (validation != Validation::skipped && more.validation != Validation::none) validation = more.validation;
  if (!more.note.empty()) note = more.note;
}

Targets described_findings(const std::vector<const TaskResult*>& fixes) {
  Targets described;
  for (const auto* fix : fixes) {
    const auto count = fix->task->has_edits() ? 1 : fix->targets.size();
    std::ranges::copy(std::span(fix->targets).first(count), std::back_inserter(described));
  }
  return described;
}

std::vector<const TaskResult*> Candidate::fixes() const {
  std::vector<const TaskResult*> found;
  for (const auto& result : task_results) {
    if (result.has_fix()) found.push_back(&result);
  }
  return found;
}

bool Candidate::has_fixes() const {
  return std::ranges::any_of(task_results, &TaskResult::has_fix);
}

TaskResult& Candidate::first_fix() {
  return *std::ranges::find_if(task_results, &TaskResult::has_fix);
}

void Candidate::record_checks(std::span<const CheckStatus>& statuses) {
  for (auto& result : task_results) {
    if (!result.has_fix() || statuses.empty()) continue;
    result.checks.add(statuses.front());
    statuses = statuses.subspan(1);
  }
}

void Candidate::drop_disputes_of_fixed_findings() {
  const auto fixed = first_fix().targets;
  std::erase_if(task_results, [&](const TaskResult& result) {
    return result.refusal && result.refusal->code == Code::disputed &&
           std::ranges::count(fixed, result.targets[0].index, &Target::index) > 0;
  });
}

void Candidate::append(Candidate next) {
  fixwright::append(change.base, next.change.base);
  fixwright::append(change.index, next.change.index);
  fixwright::append(change.working, next.change.working);
  std::ranges::move(next.change.commits, std::back_inserter(change.commits));
  for (auto& [path, entry] : next.change.entries) change.entries[path] = std::move(entry);
  needs_another_try |= next.needs_another_try;
  std::ranges::move(next.task_results, std::back_inserter(task_results));
}

Candidate Candidate::refused(const SharedRefusal& refusal) && {
  change = {};
  needs_another_try = false;
  for (auto& result : task_results) {
    if (result.has_fix()) result.refusal = refusal;
  }
  return std::move(*this);
}

}  // namespace fixwright
