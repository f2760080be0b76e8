#include "core/tracking/applied_fixes.hpp"

#include <algorithm>
#include <set>

#include "core/text/diff.hpp"

namespace fixwright {
namespace {

/// Returns the trimmed lines of `text` that `range` touches.
std::set<std::string_view> lines_touching(std::string_view text, Range range) {
  const auto previous_end = text.substr(0, range.begin).rfind('\n');
  const auto begin = previous_end == std::string_view::npos ? 0 : previous_end + 1;
  const auto end = std::min(text.find('\n', range.end), text.size());
  std::set<std::string_view> lines;
  for (const auto line : lines_of(text.substr(begin, end - begin))) lines.insert(trim(line));
  return lines;
}

/// Returns the longest line in `range` of `text` that is not among `old_lines`. A short one, such as a closing brace,
/// could have come from anywhere.
std::string longest_new_line(const Text& text, Range range, const std::set<std::string_view>& old_lines) {
  std::string_view longest;
  for (const auto line : lines_touching(text.view(), range)) {
    if (line.size() > longest.size() && !old_lines.contains(line)) longest = line;
  }
  return std::string(longest);
}

}  // namespace

void AppliedFixes::read_entries_of_findings() {
  const auto& ledger = state_.ledger();
  std::set<std::pair<std::string_view, std::string_view>> baselines;
  for (const auto& finding : findings_) {
    ledger.for_finding(finding.key);
    for (const auto& option : finding.options) {
      for (const auto& part : option.fix) {
        const bool is_new = baselines.emplace(part.path(), part.baseline().id()).second;
        if (is_new) ledger.for_text(part.path(), part.baseline().id());
      }
    }
  }
}

void AppliedFixes::read_history() {
  if (is_in_history_.empty()) read_entries_of_findings();
  Strings commits;
  for (const auto* entry : state_.ledger().read_so_far()) {
    if (!entry->commit.empty() && is_in_history_.try_emplace(entry->commit, false).second)
      commits.push_back(entry->commit);
  }
  const auto& git = state_.workspace().repository().git();
  const auto& head = state_.head().commit;
  auto ancestors = in_history(git, commits, head);
  const auto oldest = std::ranges::find_if(commits, [&](const auto& commit) { return ancestors.contains(commit); });
  if (oldest != commits.end()) {
    for (const auto& commit : reverted_commits(git, *oldest, head)) ancestors.erase(commit);
  }
  for (const auto& commit : ancestors) is_in_history_[commit] = true;
}

RecordedFix::State AppliedFixes::state_of(const LedgerEntry& entry) {
  using enum RecordedFix::State;
  if (!state_.ledger().undos_of(entry).empty()) return undone;
  if (entry.commit.empty()) return uncommitted;
  return is_in_history(entry) ? committed : unknown;
}

bool AppliedFixes::is_in_history(const LedgerEntry& entry) {
  if (entry.commit.empty()) return false;
  if (!is_in_history_.contains(entry.commit)) read_history();
  return is_in_history_[entry.commit];
}

bool AppliedFixes::is_named_in_history(const LedgerEntry& entry) {
  return !entry.commit.empty() && copies_.trace_of(entry) != CommitCopies::Trace::none;
}

bool AppliedFixes::is_undone(const LedgerEntry& entry) {
  return std::ranges::any_of(state_.ledger().undos_of(entry), [&](const LedgerEntry* undo) {
    return undo->commit.empty() || is_in_history(*undo) || is_named_in_history(*undo);
  });
}

bool AppliedFixes::commit_stands(const LedgerEntry& entry) {
  if (entry.commit.empty() || is_undone(entry)) return false;
  return is_in_history(entry) || copies_.trace_of(entry) == CommitCopies::Trace::copy;
}

std::vector<RecordedFix> AppliedFixes::recorded(const FileFix& fix) {
  std::vector<RecordedFix> fixes;
  const auto entries = state_.ledger().for_text(fix.path(), fix.baseline().id());
  for (auto entry = entries.rbegin(); entry != entries.rend(); ++entry) {
    for (const auto& part : (*entry)->parts) {
      if (part.path != fix.path() || part.action != Action::edit) continue;
      auto bound = part.bind(fix.baseline());
      if (bound) fixes.push_back({std::move(*bound), state_of(**entry)});
    }
  }
  return fixes;
}

FileFixes AppliedFixes::offered(const FileFix& fix) {
  if (!offered_by_path_) {
    offered_by_path_.emplace();
    for (const auto& finding : findings_) {
      for (const auto& option : finding.options) {
        for (const auto& part : option.fix) (*offered_by_path_)[part.path()].push_back(&part);
      }
    }
  }
  auto fixes = (*offered_by_path_)[fix.path()];
  std::erase_if(fixes, [&](const FileFix* other) {
    return other->action() != Action::edit || other->baseline().id() != fix.baseline().id();
  });
  return fixes;
}

const AppliedFixes::LaterLines& AppliedFixes::later_lines(const FileFix& fix, const Text& now) {
  const auto [entry, is_new] = later_lines_.try_emplace({fix.path(), fix.baseline().id()});
  auto& later = entry->second;
  if (!is_new) return later;
  later.committed = committed_change(fix.path(), fix.baseline());
  later.with_committed = later.committed.apply();
  EditSet present(fix.baseline());
  for (const auto& other : recorded(fix)) {
    if (at_start_.place(other.fix, now, Layer::head).is_present() && present.accepts(other.fix.change()))
      present.add(other.fix.change());
  }
  const auto drift = diff(present.change().apply(), now, Granularity::lines);
  for (const auto& part : drift.parts()) {
    for (const auto line : lines_of(part.text)) later.added.emplace(trim(line));
  }
  later.added.erase("");
  return later;
}

bool AppliedFixes::has_moved_result(const FileFix& fix, const Text& now) {
  const auto& later = later_lines(fix, now);
  if (later.added.empty()) return false;
  const auto& edits = fix.change().parts();
  const auto result = fix.change().apply();
  for (std::size_t i = 0; i < edits.size(); ++i) {
    const auto old_lines = lines_touching(fix.baseline().view(), edits[i].range);
    const auto begin = fix.change().result_offset(i);
    // Another fix may have edited the same line, so the line is looked for with and without the others.
    const auto alone = longest_new_line(result, {begin, begin + edits[i].text.size()}, old_lines);
    const auto with_others = longest_new_line(later.with_committed, later.committed.follow(edits[i].range), old_lines);
    if (later.added.contains(alone) || later.added.contains(with_others)) return true;
  }
  return false;
}

bool AppliedFixes::is_taken_back(const StoredFix& part) {
  const auto& now = state_.head_text(part.path);
  if (part.action == Action::create) return !now;
  if (!now || part.parts.empty()) return false;
  if (now->id() == part.baseline) return true;
  const auto fix = part.action == Action::edit ? fix_of(part) : std::nullopt;
  return fix && at_start_.place(*fix, now, Layer::head).fits() && !has_moved_result(*fix, *now);
}

bool AppliedFixes::is_taken_back(const LedgerEntry& entry) {
  return std::ranges::all_of(entry.parts, [&](const StoredFix& part) { return is_taken_back(part); });
}

bool AppliedFixes::fits(const LedgerEntry& entry, Layer layer, const ReadText& read) {
  return std::ranges::all_of(entry.parts, [&](const StoredFix& part) {
    const auto fix = fix_of(part);
    return fix && at_start_.place(*fix, read(part.path), layer).fits();
  });
}

bool AppliedFixes::is_present(const LedgerEntry& entry, Layer layer, const ReadText& read) {
  return std::ranges::all_of(entry.parts, [&](const StoredFix& part) {
    const auto fix = fix_of(part);
    return fix && at_start_.place(*fix, read(part.path), layer).is_present();
  });
}

const AppliedFixes::FileHistory& AppliedFixes::history_of(const std::string& path, Layer layer) {
  const auto [cached, is_new] = file_histories_.try_emplace({path, layer});
  auto& history = cached->second;
  if (!is_new) return history;
  FileText baseline;
  for (const auto* entry : state_.ledger().all()) {
    if (layer == Layer::head && entry->commit.empty()) continue;
    if (const auto undone = history.positions.find(entry->undoes); undone != history.positions.end())
      history.events.push_back({history.events[undone->second].fix, true});
    const auto part = std::ranges::find(entry->parts, path, &StoredFix::path);
    if (part == entry->parts.end() || part->action != Action::edit) continue;
    if (!baseline || baseline->id() != part->baseline) baseline = state_.stored_text(part->baseline);
    auto fix = part->bind(baseline);
    if (!fix) continue;
    history.positions[entry->name] = history.events.size();
    history.events.push_back({&history.fixes.emplace_back(std::move(*fix))});
  }
  return history;
}

std::optional<Change> AppliedFixes::withdraw_past_later_fixes(const LedgerEntry& entry, const std::string& path,
                                                              const Text& text, Layer layer) {
  const auto& history = history_of(path, layer);
  const auto position = history.positions.find(entry.name);
  if (position == history.positions.end()) return std::nullopt;
  const auto& fix = *history.events[position->second].fix;
  // An undo of thousands of fixes in a rewritten file would otherwise take quadratic time.
  constexpr std::size_t max_replayed_events = 200'000;
  if (replayed_events_ > max_replayed_events || tracker_.place(fix, text, layer).fits()) return std::nullopt;
  replayed_events_ += history.events.size();
  auto events = history.events;
  for (const auto& each : history.fixes) {
    if (tracker_.has_noted_undo(each)) events.push_back({&each, true});
  }
  return withdraw_by_replay(fix, events, text);
}

std::optional<FileChange> AppliedFixes::withdraw(const LedgerEntry& entry, const StoredFix& part, const FileText& text,
                                                 Layer layer) {
  const auto fix = fix_of(part);
  if (!fix) return std::nullopt;
  auto undo = tracker_.withdraw(*fix, text, layer);
  if (undo || !text) return undo;
  auto change = withdraw_past_later_fixes(entry, part.path, *text, layer);
  if (!change) return std::nullopt;
  undo = FileChange::of(std::move(*change));
  if (const auto executable = fix->executable()) undo.value().executable = !*executable;
  return undo;
}

bool AppliedFixes::can_withdraw(const LedgerEntry& entry, Layer layer, const ReadText& read) {
  if (is_present(entry, layer, read)) return true;
  return !is_undone(entry) && std::ranges::all_of(entry.parts, [&](const StoredFix& part) {
    return withdraw(entry, part, read(part.path), layer).has_value();
  });
}

bool AppliedFixes::is_in_effect(const LedgerEntry& entry) {
  // HEAD says nothing about such a fix. If it removes an uncommitted line, HEAD has always looked fixed.
  if (entry.base != Layer::head)
    return is_present(entry, Layer::working, [&](const std::string& path) { return state_.disk_text(path); });
  const auto head_text = [&](const std::string& path) { return state_.head_text(path); };
  if (state_of(entry) == RecordedFix::State::committed && !is_taken_back(entry)) return true;
  if (is_present(entry, Layer::head, head_text)) return true;
  // Looking for a copy of the commit takes a walk through history, so it is done only if the fix would be made again.
  return fits(entry, Layer::head, head_text) && !is_taken_back(entry) && commit_stands(entry);
}

Change AppliedFixes::committed_change(const std::string& path, const Text& baseline) {
  EditSet edits(baseline);
  for (const auto& [fix, state] : recorded(FileFix(path, Action::edit, Change(baseline)))) {
    if (state == RecordedFix::State::committed && edits.accepts(fix.change())) edits.add(fix.change());
  }
  return edits.change();
}

bool AppliedFixes::has_fixed(const Finding& finding) {
  return std::ranges::any_of(state_.ledger().for_finding(finding.key),
                             [&](const LedgerEntry* entry) { return is_in_effect(*entry); });
}

}  // namespace fixwright
