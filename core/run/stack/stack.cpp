#include "core/run/stack/stack.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "core/base/digest.hpp"
#include "core/git/working_file.hpp"

namespace fixwright {
namespace {

using PatchOf = Patch Changeset::*;
constexpr std::array<PatchOf, 3> patches_of_a_change{&Changeset::head, &Changeset::index, &Changeset::working};

bool has_released_texts(const FileChange& file) {
  return !file.before && !file.after && !file.change.empty();
}

/// The last change of `path` among the first `count` candidates, if there is one. `count` becomes the number below it.
FileChange* last_change(std::deque<Candidate>& candidates, std::size_t& count, PatchOf which, const std::string& path) {
  while (count > 0) {
    auto& patch = candidates[--count].change.*which;
    if (const auto file = patch.find(path); file != patch.end()) return &file->second;
  }
  return nullptr;
}

void restore_last_change(std::deque<Candidate>& candidates, std::size_t count, PatchOf which, const std::string& path) {
  std::vector<FileChange*> shed;
  auto* file = last_change(candidates, count, which, path);
  for (; file != nullptr && has_released_texts(*file); file = last_change(candidates, count, which, path))
    shed.push_back(file);
  if (shed.empty() || file == nullptr) return;
  auto text = file->after.value();
  for (auto i = shed.size() - 1; i > 0; --i)
    text = Change::from_sorted_unchecked(text, shed[i]->change.parts()).apply();
  const auto executable = shed[0]->executable;
  (*shed[0] = FileChange::of(Change::from_sorted_unchecked(text, shed[0]->change.parts()))).executable = executable;
}

}  // namespace

Stack::Stack(const RepoState& state, std::span<const Finding> findings, Host& host, bool committing)
    : state_(state),
      findings_(findings),
      host_(host),
      committing_(committing),
      applied_fixes_(std::in_place, state, findings),
      deferred_(state),
      base_(state.head().commit),
      standings_(findings.size()) {}

Targets Stack::open_targets(const Task& task) const {
  auto open = task.targets;
  std::erase_if(open, [&](const Target& target) { return standing(target.index) != Standing::waiting; });
  // Those that were selected come first.
  if (!open.empty() && open[0].choice == nullptr) open.clear();
  return open;
}

FileText Stack::head(const std::string& path) {
  for (auto candidate = candidates_.rbegin(); candidate != candidates_.rend(); ++candidate) {
    if (const auto file = candidate->change.head.find(path); file != candidate->change.head.end())
      return file->second.after;
  }
  const auto file = committing_ ? landed_.end() : landed_.find(path);
  return file != landed_.end() ? file->second.after : state_.head_text(path);
}

FileText Stack::published_text(Layer layer, const std::string& path) {
  if (layer == Layer::index) return state_.index_text(path);
  if (const auto known = working_.find(path); known != working_.end()) return known->second;
  const auto& disk = state_.disk_text(path);
  if (!disk && state_.index().skips_worktree(path)) return head(path);
  const auto owed = deferred_->owed(path, disk);
  return working_[path] = host_.working_text(path, owed ? owed->after : disk);
}

std::optional<FileText> Stack::own(Layer layer, const std::string& path) {
  for (auto candidate = candidates_.rbegin(); candidate != candidates_.rend(); ++candidate) {
    const auto& own = layer == Layer::index ? candidate->change.index : candidate->change.working;
    if (const auto file = own.find(path); file != own.end()) return file->second.after;
    if (candidate->change.head.contains(path)) return std::nullopt;
  }
  auto text = published_text(layer, path);
  if (text == head(path)) return std::nullopt;
  return text;
}

std::optional<Refusal> Stack::obstacle(const std::string& path) {
  if (std::ranges::any_of(candidates_, [&](const Candidate& each) { return each.change.head.contains(path); }))
    return std::nullopt;
  if (const auto module = state_.submodule_of(path); !module.empty())
    return Refusal{Code::unsupported,
                   fmt::format("{} is in the submodule {}. Run fixwright inside that folder", path, module)};
  if (const auto entry = state_.committed().find(path); entry && !entry->is_file())
    return Refusal{Code::unsupported, path + " is not a regular file in HEAD"};
  if (const auto obstacle = obstacle_to_writing(state_.root(), path); !obstacle.empty())
    return Refusal{Code::commit_failed, obstacle};
  return std::nullopt;
}

bool Stack::has_directory(const std::string& path) {
  return std::ranges::any_of(candidates_,
                             [&](const Candidate& each) { return has_files_below(each.change.head, path); }) ||
         state_.committed().has_directory(path);
}

Mode Stack::mode(const std::string& path) const {
  for (auto candidate = candidates_.rbegin(); candidate != candidates_.rend(); ++candidate) {
    if (const auto entry = candidate->change.entries.find(path); entry != candidate->change.entries.end())
      return entry->second.value_or(Entry()).mode;
  }
  return state_.committed().find(path).value_or(Entry()).mode;
}

Head Stack::tip() const {
  const auto last = std::find_if(candidates_.rbegin(), candidates_.rend(),
                                 [](const Candidate& each) { return !each.change.commits.empty(); });
  return {last == candidates_.rend() ? state_.head().commit : last->change.commits.back(), state_.head().branch};
}

Snapshot Stack::tree_of_first(std::size_t count, const Patch& top) const {
  Patch pending;
  for (std::size_t i = 0; i < count; ++i) lay_over(pending, candidates_[i].change.head);
  lay_over(pending, top);
  auto whole = landed_;
  lay_over(whole, pending);
  auto content = base_;
  for (const auto& [path, file] : whole)
    content += fmt::format("{}{}{}{}\n", path, '\0', file.after ? file.after->id() : "",
                           file.executable ? 1 + static_cast<int>(*file.executable) : 0);
  return {state_.head(), std::move(committing_ ? pending : whole), secure_hash(HashKind::sha256, {content})};
}

BeforeAfter Stack::step_over(std::size_t count) {
  Patch change;
  for (std::size_t i = 0; i < count; ++i) {
    for (const auto& [path, file] : candidates_[i].change.head) {
      const auto [so_far, fresh] = change.try_emplace(path, file);
      if (fresh) continue;
      auto next = file;
      if (has_released_texts(file))
        next = FileChange::of(Change::from_sorted_unchecked(so_far->second.after.value(), file.change.parts()));
      next.executable = file.executable;
      so_far->second = so_far->second.then(next);
    }
  }
  return {tree_of_first(0), tree_of_first(0, change), change};
}

void Stack::release_texts() {
  if (size() < 3) return;
  has_released_ = true;
  for (const auto which : patches_of_a_change) {
    for (const auto& [path, top] : candidates_.back().change.*which) {
      auto count = size() - 1;
      auto* file = last_change(candidates_, count, which, path);
      if (file == nullptr || !file->before || !file->after || file->change.empty()) continue;
      const auto* below = last_change(candidates_, count, which, path);
      // In the user's own two layers, a candidate in between may have changed the text through HEAD alone.
      if (below != nullptr && top.before == file->after && (has_released_texts(*below) || below->after == file->before))
        *file = {.change = Change::from_sorted_unchecked({}, file->change.parts()), .executable = file->executable};
    }
  }
}

void Stack::restore_texts(const Changeset& change, std::size_t count) {
  if (!has_released_) return;
  for (const auto which : patches_of_a_change) {
    for (const auto& file : change.*which) restore_last_change(candidates_, count, which, file.first);
  }
}

void Stack::restore_texts_above_first() {
  for (const auto which : patches_of_a_change) {
    for (const auto& file : candidates_.front().change.*which) {
      std::size_t next = 1;
      while (next < size() && !(candidates_[next].change.*which).contains(file.first)) ++next;
      if (next < size()) restore_last_change(candidates_, next + 1, which, file.first);
    }
  }
}

void Stack::push(Candidate candidate) {
  auto& tracker = applied_fixes_->tracker();
  notes_below_.push_back(tracker.note_count());
  for (const auto& task_result : candidate.task_results) {
    const bool failed = task_result.refusal && blocks_dependents(*task_result.refusal);
    for (const auto& target : task_result.targets)
      standings_[target.index] = failed ? Standing::failed : Standing::over;
    if (!task_result.is_taken()) continue;
    if (const auto* undo = task_result.task->undo()) {
      for (const auto& part : undo->entry->parts) tracker.note_undone(applied_fixes_->fix_of(part).value());
    } else {
      for (const auto& part : *task_result.fix) tracker.note(part);
    }
  }
  candidates_.push_back(std::move(candidate));
}

void Stack::fold(std::size_t first, std::size_t count) {
  for (auto i = first; i < first + count; ++i) {
    restore_texts(candidates_[i].change, i + 1);
    if (i > first) candidates_[first].absorb(std::exchange(candidates_[i], {}));
  }
  const auto erase = [&](auto& items) {
    const auto next = items.begin() + static_cast<std::ptrdiff_t>(first + 1);
    items.erase(next, next + static_cast<std::ptrdiff_t>(count - 1));
  };
  erase(candidates_);
  erase(notes_below_);
}

void Stack::fold_like_sizes() {
  while (size() > 1 && candidates_[size() - 2].task_results.size() < 4 * candidates_.back().task_results.size())
    fold(size() - 2, 2);
}

Candidate Stack::take_from(std::size_t first) {
  if (first >= size()) return {};
  fold(first, size() - first);
  auto whole = std::move(candidates_.back());
  applied_fixes_->tracker().forget_notes_from(notes_below_.back());
  candidates_.pop_back();
  notes_below_.pop_back();
  restore_texts(whole.change, size());
  for (const auto& task_result : whole.task_results) {
    for (const auto& target : task_result.targets) standings_[target.index] = Standing::waiting;
  }
  return whole;
}

void Stack::record(const std::vector<CheckStatus>& checks) {
  auto next = checks.begin();
  for (auto& candidate : candidates_) {
    for (auto& task_result : candidate.task_results) {
      if (task_result.is_taken() && next != checks.end()) task_result.checks.add(*next++);
    }
  }
}

void Stack::move_to(const RepoState& state) {
  state_ = state;
  deferred_.emplace(state_);
  working_.clear();
}

void Stack::settle_first(const std::optional<RepoState>& next) {
  auto& first = candidates_.front();
  if (size() > 1 && has_released_) restore_texts_above_first();
  lay_over(landed_, first.change.head);
  if (settled_.empty()) settled_.swap(first.task_results);
  std::ranges::move(first.task_results, std::back_inserter(settled_));
  candidates_.pop_front();
  notes_below_.pop_front();
  if (next) move_to(*next);
}

void Stack::start_over() {
  take_from(0);
  move_to(state_.read_again());
  applied_fixes_.emplace(state_, findings_);
  base_ = state_.head().commit;
  if (committing_) landed_.clear();
}

}  // namespace fixwright
