#include "core/run/workbench.hpp"

#include <algorithm>

namespace fixwright {

void Candidate::absorb(Candidate next) {
  append(head, next.head);
  append(index, next.index);
  append(working, next.working);
  std::ranges::move(next.jobs, std::back_inserter(jobs));
  std::ranges::move(next.commits, std::back_inserter(commits));
  for (auto& [path, entry] : next.entries) entries[path] = std::move(entry);
}

void lay_over(Patch& overlay, const Patch& patch) {
  for (const auto& [path, file] : patch) {
    auto& laid = overlay[path];
    laid.after = file.after;
    if (file.executable) laid.executable = file.executable;
  }
}

FileText Workbench::head(const std::string& path) {
  for (auto candidate = candidates_.rbegin(); candidate != candidates_.rend(); ++candidate) {
    if (const auto file = candidate->head.find(path); file != candidate->head.end()) return file->second.after;
  }
  const auto file = uncommitted_.find(path);
  return file != uncommitted_.end() ? file->second.after : project_.files().head_text(path);
}

std::optional<FileText> Workbench::own_text(const std::string& path, Patch Candidate::*layer,
                                            const std::function<FileText()>& published) {
  for (auto candidate = candidates_.rbegin(); candidate != candidates_.rend(); ++candidate) {
    const auto& own = (*candidate).*layer;
    if (const auto file = own.find(path); file != own.end()) return file->second.after;
    if (candidate->head.contains(path)) return std::nullopt;
  }
  auto text = published();
  if (text == head(path)) return std::nullopt;
  return text;
}

std::optional<FileText> Workbench::own_index(const std::string& path) {
  return own_text(path, &Candidate::index, [&] { return project_.files().index_text(path); });
}

std::optional<FileText> Workbench::own_working(const std::string& path) {
  return own_text(path, &Candidate::working, [&] {
    if (const auto known = working_.find(path); known != working_.end()) return known->second;
    const auto& disk = project_.files().disk_text(path);
    if (!disk && project_.files().index().skips_worktree(path)) return head(path);
    const auto owed = debts_->owed(path, disk);
    return working_[path] = host_.working_text(path, owed ? owed->after : disk);
  });
}

Mode Workbench::mode(const std::string& path) {
  for (auto candidate = candidates_.rbegin(); candidate != candidates_.rend(); ++candidate) {
    if (const auto entry = candidate->entries.find(path); entry != candidate->entries.end())
      return entry->second.value_or(Entry()).mode;
  }
  return project_.files().committed().find(path).value_or(Entry()).mode;
}

Head Workbench::tip() {
  auto tip = project_.files().head();
  const auto last = std::find_if(candidates_.rbegin(), candidates_.rend(),
                                 [](const Candidate& each) { return !each.commits.empty(); });
  if (last != candidates_.rend()) tip.commit = last->commits.back();
  return tip;
}

bool Workbench::has_changed(const std::string& path) const {
  return std::ranges::any_of(candidates_, [&](const Candidate& each) { return each.head.contains(path); });
}

Candidate Workbench::take_from(std::size_t first) {
  if (first >= candidates_.size()) return {};
  auto whole = std::move(candidates_[first]);
  for (auto i = first + 1; i < candidates_.size(); ++i) whole.absorb(std::move(candidates_[i]));
  candidates_.resize(first);
  return whole;
}

Patch Workbench::overlay(std::size_t count) const {
  auto overlay = uncommitted_;
  for (std::size_t i = 0; i < count; ++i) lay_over(overlay, candidates_[i].head);
  return overlay;
}

void Workbench::keep_uncommitted(const Patch& patch) {
  lay_over(uncommitted_, patch);
}

void Workbench::forget_working() {
  working_.clear();
  project_.files().forget_disk();
  debts_.emplace(project_);
}

}  // namespace fixwright
