#include "core/run/stack/stack.hpp"

#include <algorithm>
#include <utility>

#include "core/identity/quoted_names.hpp"

namespace fixwright {

Stack::Stack(BaseTree base, const Findings& findings, const OwnFix* own_fix)
    : base_(std::move(base)),
      findings_(findings),
      own_fix_(own_fix),
      applied_fixes_(std::in_place, base_.state(), findings),
      finding_states_(findings.size()) {}

Targets Stack::open_targets(const Task& task) const {
  auto open = task.targets;
  std::erase_if(open, [&](const Target& target) { return state_of(target.index) != FindingState::pending; });
  // A task's selected targets come before the others.
  if (!open.empty() && open[0].choice == nullptr) open.clear();
  return open;
}

const FileChange* Stack::last_change_of(const std::string& path) const {
  for (auto candidate = candidates_.rbegin(); candidate != candidates_.rend(); ++candidate) {
    const auto& patch = candidate->change.base;
    if (const auto file = patch.find(path); file != patch.end()) return &file->second;
  }
  return nullptr;
}

FileText Stack::base_text(const std::string& path) {
  const auto* change = last_change_of(path);
  return change != nullptr ? change->after : base_.text(path);
}

std::optional<FileText> Stack::differing_text(Layer layer, const std::string& path) {
  for (auto candidate = candidates_.rbegin(); candidate != candidates_.rend(); ++candidate) {
    const auto& patch = layer == Layer::index ? candidate->change.index : candidate->change.working;
    if (const auto file = patch.find(path); file != patch.end()) return file->second.after;
    if (candidate->change.base.contains(path)) return std::nullopt;
  }
  auto text = base_.text_in(layer, path);
  if (text == base_.text(path)) return std::nullopt;
  return text;
}

std::optional<Refusal> Stack::obstacle(const std::string& path) {
  // A file that a candidate changes has passed this test already.
  if (last_change_of(path) != nullptr) return std::nullopt;
  return base_.obstacle(path);
}

bool Stack::has_directory(const std::string& path) {
  const auto writes_below = [&](const Candidate& each) { return has_files_below(each.change.base, path); };
  return std::ranges::any_of(candidates_, writes_below) || base_.has_directory(path);
}

bool Stack::blocks_hidden_changes(const std::string& path, const Change& change) {
  if (base_.destination() != Destination::index) return false;
  if (!hidden_changes_) hidden_changes_ = HiddenChanges::of_hook_managers(state().workspace().repository());
  return !hidden_changes_.value().fit_after(path, change);
}

bool Stack::removes_name_in_use(const std::string& path, const Change& change, const Change& unstaged) {
  std::set<std::string> removed;
  std::set<std::string> written;
  for (const auto& part : change.parts()) {
    add_names(change.base().view(part.range), removed);
    add_names(part.text, written);
  }
  std::set<std::string> in_use;
  for (const auto& part : unstaged.parts()) add_names(part.text, in_use);
  std::erase_if(removed, [&](const std::string& name) { return written.contains(name) || !in_use.contains(name); });
  const auto quotes_removed_name = [&](const Finding& finding) {
    return finding.place.path == path &&
           std::ranges::any_of(quoted_names(finding.title), [&](const auto& name) { return removed.contains(name); });
  };
  return !removed.empty() && std::ranges::any_of(findings_, quotes_removed_name);
}

Mode Stack::mode(const std::string& path) const {
  for (auto candidate = candidates_.rbegin(); candidate != candidates_.rend(); ++candidate) {
    const auto& entries = candidate->change.entries;
    if (const auto entry = entries.find(path); entry != entries.end()) return entry->second.value_or(Entry()).mode;
  }
  return base_.mode(path);
}

Head Stack::tip() const {
  auto tip = state().head();
  const auto has_commits = [](const Candidate& each) { return !each.change.commits.empty(); };
  const auto last = std::find_if(candidates_.rbegin(), candidates_.rend(), has_commits);
  if (last != candidates_.rend()) tip.commit = last->change.commits.back();
  return tip;
}

Composer Stack::composer() {
  return {*this, applied_fixes_->tracker(), base_.layer(), base_.destination(), own_fix_};
}

Snapshot Stack::snapshot(const Patch& top) {
  Patch pending;
  for (const auto& candidate : candidates_) lay_over(pending, candidate.change.base);
  lay_over(pending, top);
  return base_.snapshot(std::move(pending));
}

BeforeAfter Stack::before_and_after(const Patch& top) {
  return {snapshot(), snapshot(top), top};
}

BeforeAfter Stack::before_and_after_first(std::size_t count) {
  Patch change;
  for (std::size_t i = 0; i < count; ++i) append(change, candidates_[i].change.base);
  return {base_.snapshot({}), base_.snapshot(change), change};
}

void Stack::note_in_tracker(const TaskResult& fix) {
  auto& tracker = applied_fixes_->tracker();
  if (const auto* undo = fix.task->undo()) {
    for (const auto& stored : undo->entry->parts) tracker.note_undone(applied_fixes_->fix_of(stored).value());
  } else {
    for (const auto& file_fix : *fix.fix) tracker.note(file_fix);
  }
}

void Stack::push(Candidate candidate) {
  notes_below_.push_back(applied_fixes_->tracker().note_count());
  for (const auto& result : candidate.task_results) {
    const bool failed = result.refusal && blocks_dependents(*result.refusal);
    for (const auto& target : result.targets)
      finding_states_[target.index] = failed ? FindingState::failed : FindingState::done;
    if (result.has_fix()) note_in_tracker(result);
  }
  for (const auto& [path, file] : candidate.change.base) {
    if (file.before && last_change_of(path) != nullptr) superseded_bytes_ += file.before->size();
  }
  candidates_.push_back(std::move(candidate));
}

void Stack::merge(std::size_t first, std::size_t count) {
  for (auto i = first + 1; i < first + count; ++i) candidates_[first].append(std::exchange(candidates_[i], {}));
  const auto erase_merged = [&](auto& items) {
    const auto second = items.begin() + static_cast<std::ptrdiff_t>(first + 1);
    items.erase(second, second + static_cast<std::ptrdiff_t>(count - 1));
  };
  erase_merged(candidates_);
  erase_merged(notes_below_);
  if (size() == 1) superseded_bytes_ = 0;
}

void Stack::merge_similar_sizes() {
  constexpr std::size_t much_larger = 4;
  while (size() > 1) {
    const auto& below = candidates_[size() - 2];
    if (below.task_results.size() >= much_larger * candidates_.back().task_results.size()) return;
    merge(size() - 2, 2);
  }
}

Candidate Stack::take_from(std::size_t first) {
  if (first >= size()) return {};
  merge(first, size() - first);
  auto taken = std::move(candidates_.back());
  applied_fixes_->tracker().forget_notes_from(notes_below_.back());
  candidates_.pop_back();
  notes_below_.pop_back();
  for (const auto& result : taken.task_results) {
    for (const auto& target : result.targets) finding_states_[target.index] = FindingState::pending;
  }
  return taken;
}

void Stack::record(std::span<const CheckStatus> statuses) {
  for (auto& candidate : candidates_) candidate.record_checks(statuses);
}

void Stack::finish_first(const std::optional<RepoState>& next) {
  auto& first = candidates_.front();
  base_.advance(first.change.base, next);
  if (final_results_.empty()) {
    final_results_ = std::move(first.task_results);
  } else {
    std::ranges::move(first.task_results, std::back_inserter(final_results_));
  }
  candidates_.pop_front();
  notes_below_.pop_front();
  if (candidates_.empty()) superseded_bytes_ = 0;
}

void Stack::start_over() {
  take_from(0);
  base_.reload();
  applied_fixes_.emplace(state(), findings_);
}

}  // namespace fixwright
