#include "core/tracking/applied_fixes.hpp"

#include <algorithm>
#include <set>

#include "core/text/diff.hpp"

namespace fixwright {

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
  if (!is_in_history_.contains(entry.commit)) read_history();
  return is_in_history_[entry.commit] ? committed : unknown;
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

bool AppliedFixes::is_moved_insertion(const FileFix& fix, const Replacement& edit, const Text& now) {
  if (!edit.range.empty() || !edit.text.ends_with('\n') || trim(edit.text).empty()) return false;
  const auto line = lines_of(trim(edit.text))[0];
  const auto count_in = [&](std::string_view text) { return std::ranges::count(lines_of(text), trim(line), trim); };
  // The line has moved if the text has more copies of it than the baseline and the present fixes account for.
  auto expected = count_in(fix.baseline().view());
  for (const auto& other : recorded(fix)) {
    if (!at_start_.place(other.fix, now, Layer::head).is_present()) continue;
    for (const auto& part : other.fix.change().parts()) expected += count_in(part.text);
  }
  return count_in(now.view()) > expected;
}

bool AppliedFixes::is_taken_back(const StoredFix& part) {
  const auto& now = state_.head_text(part.path);
  if (part.action == Action::create) return !now;
  if (!now || part.parts.empty()) return false;
  if (now->id() == part.baseline) return true;
  const auto fix = part.action == Action::edit ? fix_of(part) : std::nullopt;
  return fix && at_start_.place(*fix, now, Layer::head).fits() &&
         std::ranges::none_of(fix->change().parts(),
                              [&](const Replacement& edit) { return is_moved_insertion(*fix, edit, *now); });
}

bool AppliedFixes::is_present(const LedgerEntry& entry, Layer layer, const ReadText& read) {
  return std::ranges::all_of(entry.parts, [&](const StoredFix& part) {
    const auto fix = fix_of(part);
    return fix && at_start_.place(*fix, read(part.path), layer).is_present();
  });
}

bool AppliedFixes::is_in_effect(const LedgerEntry& entry) {
  // HEAD says nothing about such a fix. If it removes an uncommitted line, HEAD has always looked fixed.
  if (entry.base != Layer::head)
    return is_present(entry, Layer::working, [&](const std::string& path) { return state_.disk_text(path); });
  if (state_of(entry) == RecordedFix::State::committed) {
    const bool taken_back = std::ranges::all_of(entry.parts, [&](const auto& part) { return is_taken_back(part); });
    if (!taken_back) return true;
  }
  return is_present(entry, Layer::head, [&](const std::string& path) { return state_.head_text(path); });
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
