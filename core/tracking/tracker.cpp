#include "core/tracking/tracker.hpp"

#include <algorithm>
#include <unordered_set>
#include <utility>

namespace fixwright {
namespace {

/// Compares ids, which are computed once. Comparing bytes would cost a pass over the file for each of its fixes.
bool same_text(const Text& left, const Text& right) {
  return left.size() == right.size() && left.id() == right.id();
}

}  // namespace

Tracker::FixHistory& Tracker::history_of(const FileFix& fix) {
  // Consecutive fixes are usually for the same text.
  if (last_ && last_->path == fix.path() && last_->baseline_id == fix.baseline().id()) return *last_->history;
  const auto by_baseline = histories_.try_emplace(fix.path()).first;
  const auto [found, is_new] = by_baseline->second.try_emplace(fix.baseline().id());
  if (is_new) found->second.recorded = related_.recorded(fix);
  last_ = {by_baseline->first, found->first, &found->second};
  return found->second;
}

std::array<FileFixes, 3> Tracker::FixHistory::by_likelihood(Layer layer) const {
  using State = RecordedFix::State;
  FileFixes applied(noted.rbegin(), noted.rend());
  FileFixes uncertain;
  FileFixes withdrawn;
  const std::unordered_set undone_in_this_run(undone.begin(), undone.end());
  for (const auto& [fix, state] : recorded) {
    if (state == State::undone || undone_in_this_run.contains(fix.digest())) {
      withdrawn.push_back(&fix);
    } else if (state == State::committed || (state == State::uncommitted && layer == Layer::working)) {
      applied.push_back(&fix);
    } else {
      uncertain.push_back(&fix);
    }
  }
  return {std::move(applied), std::move(uncertain), std::move(withdrawn)};
}

Alignment& Tracker::align(const FileFix& fix, const Text& target, Layer layer) {
  auto& history = history_of(fix);
  auto& [alignment, notes_seen, undos_seen] = history.layers.at(static_cast<std::size_t>(layer));
  const auto new_undos = history.undone.size() - undos_seen;
  undos_seen = history.undone.size();
  if (alignment && new_undos == 0 && same_text(alignment->target(), target)) return *alignment;

  const FileFixes new_notes(history.noted.begin() + static_cast<std::ptrdiff_t>(notes_seen), history.noted.end());
  notes_seen = history.noted.size();
  if (alignment && new_undos == 0 && alignment->advance(new_notes, target)) return *alignment;
  if (alignment && new_undos == 1 && new_notes.empty() && alignment->retreat(history.undone.back(), target))
    return *alignment;

  // The likeliest fixes are tried by themselves, because an absent fix can hide a present fix that it touches.
  const auto recorded = history.by_likelihood(layer);
  return alignment.emplace(fix.baseline(), target, recorded, related_.offered(fix));
}

Placement Tracker::place(const FileFix& fix, const FileText& target, Layer layer) {
  using enum Placement::Kind;
  if (fix.action() == Action::create) {
    if (!target) return {fits, fix.change()};
    return {fix.change().produces(*target) ? present : changed, Change()};
  }
  if (!target) return {fix.action() == Action::remove ? present : changed, Change()};
  if (same_text(fix.baseline(), *target)) {
    const auto& history = history_of(fix);
    const bool had_fixes = !history.recorded.empty() || !history.noted.empty();
    // The text can equal the baseline because fixes have cancelled each other out. They must not be applied again.
    const bool is_applied = had_fixes && fix.action() == Action::edit && !fix.change().empty() &&
                            align(fix, *target, layer).place(fix).is_present();
    return is_applied ? Placement{present, Change()} : Placement{fits, fix.change()};
  }
  if (fix.action() == Action::edit) return align(fix, *target, layer).place(fix);
  // The fix removes a file that is no longer as the report saw it.
  return {history_of(fix).noted.empty() ? changed : conflict, Change()};
}

std::optional<FileChange> Tracker::withdraw(const FileFix& fix, const FileText& target, Layer layer) {
  std::optional<FileChange> undo;
  if (fix.action() != Action::edit || fix.change().empty()) {
    const auto made = fix.on_baseline();
    if (made.after == target) undo = FileChange::between(made.after, made.before);
  } else if (target) {
    auto change = align(fix, *target, layer).withdraw(fix);
    if (change) undo = FileChange::of(std::move(*change));
  }
  if (const auto executable = fix.executable(); undo && executable && undo->after)
    undo->executable = fix.action() == Action::remove ? *executable : !*executable;
  return undo;
}

void Tracker::note(const FileFix& fix) {
  if (fix.action() != Action::edit) return;
  auto& history = history_of(fix);
  history.noted.push_back(&fix);
  notes_.push_back({.history = &history});
}

void Tracker::note_undone(const FileFix& fix) {
  auto& history = history_of(fix);
  history.undone.push_back(fix.digest());
  notes_.push_back({.history = &history, .is_undo = true});
}

bool Tracker::has_noted_undo(const FileFix& fix) {
  return std::ranges::count(history_of(fix).undone, fix.digest()) > 0;
}

void Tracker::forget_notes_from(std::size_t count) {
  while (notes_.size() > count) {
    const auto [history, is_undo] = notes_.back();
    notes_.pop_back();
    if (is_undo) {
      history->undone.pop_back();
    } else {
      history->noted.pop_back();
    }
    history->layers = {};
  }
}

}  // namespace fixwright
