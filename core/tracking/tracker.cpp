#include "core/tracking/tracker.hpp"

#include <algorithm>
#include <unordered_set>
#include <utility>

namespace fixwright {
namespace {

using Fit = Placement::Kind;

/// By id, which is computed once, where comparing bytes would cost a pass for each of a file's many fixes.
bool same_text(const Text& left, const Text& right) {
  return left.size() == right.size() && left.id() == right.id();
}

}  // namespace

Tracker::FixHistory& Tracker::history_of(const FileFix& fix) {
  const auto [found, fresh] = histories_[fix.path()].try_emplace(fix.baseline().id());
  if (fresh) found->second.recorded = related_.recorded(fix);
  return found->second;
}

Alignment& Tracker::align(const FileFix& fix, const Text& target, Layer layer) {
  using enum RecordedFix::State;
  auto& history = history_of(fix);
  auto& [alignment, notes_seen, undos_seen] = history.layers.at(static_cast<std::size_t>(layer));
  const auto new_undos = history.undone.size() - std::exchange(undos_seen, history.undone.size());
  if (alignment && new_undos == 0 && same_text(alignment->target(), target)) return *alignment;

  const FileFixes news(history.noted.begin() + static_cast<std::ptrdiff_t>(notes_seen), history.noted.end());
  notes_seen = history.noted.size();
  if (alignment && new_undos == 0 && alignment->advance(news, target)) return *alignment;
  if (alignment && new_undos == 1 && news.empty() && alignment->retreat(history.undone.back(), target))
    return *alignment;

  // The likeliest fixes are tried apart, since an absent fix in a trial can hide a present one that it touches.
  std::array<FileFixes, 3> recorded{FileFixes(history.noted.rbegin(), history.noted.rend())};
  const std::unordered_set just_undone(history.undone.begin(), history.undone.end());
  for (const auto& [earlier, state] : history.recorded) {
    const std::size_t likelihood = state == committed || (state == uncommitted && layer == Layer::working) ? 0 : 1;
    recorded.at(state == undone || just_undone.contains(earlier.digest()) ? 2 : likelihood).push_back(&earlier);
  }
  return alignment.emplace(fix.baseline(), target, recorded, related_.offered(fix));
}

Placement Tracker::place(const FileFix& fix, const FileText& target, Layer layer) {
  if (fix.action() == Action::create) {
    if (!target) return {Fit::fits, fix.change()};
    return {fix.change().produces(*target) ? Fit::present : Fit::changed, Change()};
  }
  if (!target) return {fix.action() == Action::remove ? Fit::present : Fit::changed, Change()};
  if (same_text(fix.baseline(), *target)) {
    const auto& history = history_of(fix);
    const bool untouched = history.recorded.empty() && history.noted.empty();
    // Fixes may have cancelled each other out, and must not be made again for that.
    const bool made = !untouched && fix.action() == Action::edit && !fix.change().empty() &&
                      align(fix, *target, layer).place(fix).kind == Fit::present;
    return made ? Placement{Fit::present, Change()} : Placement{Fit::fits, fix.change()};
  }
  if (fix.action() == Action::edit) return align(fix, *target, layer).place(fix);
  return {history_of(fix).noted.empty() ? Fit::changed : Fit::conflict, Change()};
}

std::optional<FileChange> Tracker::withdraw(const FileFix& fix, const FileText& target) {
  std::optional<FileChange> back;
  if (fix.action() != Action::edit || fix.change().empty()) {
    const auto made = fix.on_baseline();
    if (made.after == target) back = FileChange::between(made.after, made.before);
  } else if (auto change = target ? align(fix, *target, Layer::head).withdraw(fix) : std::nullopt) {
    back = FileChange::of(std::move(*change));
  }
  if (const auto executable = fix.executable(); back && executable && back->after)
    back->executable = fix.action() == Action::remove ? *executable : !*executable;
  return back;
}

void Tracker::note(const FileFix& fix) {
  if (fix.action() == Action::edit) notes_.emplace_back(Note{&history_of(fix)}).history->noted.push_back(&fix);
}

void Tracker::note_undone(const FileFix& fix) {
  notes_.emplace_back(Note{&history_of(fix), true}).history->undone.push_back(fix.digest());
}

void Tracker::forget_notes_from(std::size_t count) {
  for (; notes_.size() > count; notes_.pop_back()) {
    const auto& [history, is_undo] = notes_.back();
    is_undo ? history->undone.pop_back() : history->noted.pop_back();
    history->layers = {};
  }
}

}  // namespace fixwright
