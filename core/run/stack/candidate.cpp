#include "core/run/stack/candidate.hpp"

#include <algorithm>

namespace fixwright {

void CheckStatus::add(const CheckStatus& more) {
  validation = std::max(validation, more.validation);
  if (!more.note.empty()) note = more.note;
}

Targets described_findings(const std::vector<const TaskResult*>& fixes) {
  Targets told;
  for (const auto* fix : fixes)
    std::ranges::copy(std::span(fix->targets).first(fix->task->has_edits() ? 1 : fix->targets.size()),
                      std::back_inserter(told));
  return told;
}

std::vector<const TaskResult*> Candidate::taken() const {
  std::vector<const TaskResult*> found;
  for (const auto& task_result : task_results) {
    if (task_result.is_taken()) found.push_back(&task_result);
  }
  return found;
}

bool Candidate::has_fixes() const {
  return std::ranges::any_of(task_results, &TaskResult::is_taken);
}

void Candidate::absorb(Candidate next) {
  append(change.head, next.change.head);
  append(change.index, next.change.index);
  append(change.working, next.change.working);
  std::ranges::move(next.change.commits, std::back_inserter(change.commits));
  for (auto& [path, entry] : next.change.entries) change.entries[path] = std::move(entry);
  leaves_work |= next.leaves_work;
  std::ranges::move(next.task_results, std::back_inserter(task_results));
}

Candidate Candidate::refused(const SharedRefusal& refusal) && {
  change = {};
  leaves_work = false;
  for (auto& task_result : task_results) {
    if (task_result.is_taken()) task_result.refusal = refusal;
  }
  return std::move(*this);
}

void lay_over(Patch& overlay, const Patch& patch) {
  for (const auto& [path, file] : patch) {
    auto& laid = overlay[path];
    laid.after = file.after;
    if (file.executable) laid.executable = file.executable;
  }
}

}  // namespace fixwright
