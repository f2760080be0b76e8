#include "core/run/stack/candidate.hpp"

#include <algorithm>

namespace fixwright {

void Validated::add(const Validated& more) {
  validation = std::max(validation, more.validation);
  if (!more.note.empty()) note = more.note;
}

Targets told_of(const std::vector<const Ending*>& fixes) {
  Targets told;
  for (const auto* fix : fixes)
    std::ranges::copy(std::span(fix->targets).first(fix->task->has_edits() ? 1 : fix->targets.size()),
                      std::back_inserter(told));
  return told;
}

std::vector<const Ending*> Candidate::taken() const {
  std::vector<const Ending*> found;
  for (const auto& ending : endings) {
    if (ending.is_taken()) found.push_back(&ending);
  }
  return found;
}

bool Candidate::has_fixes() const {
  return std::ranges::any_of(endings, &Ending::is_taken);
}

void Candidate::absorb(Candidate next) {
  append(change.head, next.change.head);
  append(change.index, next.change.index);
  append(change.working, next.change.working);
  std::ranges::move(next.change.commits, std::back_inserter(change.commits));
  for (auto& [path, entry] : next.change.entries) change.entries[path] = std::move(entry);
  leaves_work |= next.leaves_work;
  std::ranges::move(next.endings, std::back_inserter(endings));
}

Candidate Candidate::refused(const SharedRefusal& refusal) && {
  change = {};
  leaves_work = false;
  for (auto& ending : endings) {
    if (ending.is_taken()) ending.refusal = refusal;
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
