#include "core/tracking/applied_fixes.hpp"

#include <algorithm>
#include <set>

#include "core/text/diff.hpp"

namespace fixwright {

void AppliedFixes::read_history() {
  const auto& ledger = state_.ledger();
  std::set<std::pair<std::string_view, std::string_view>> texts;
  // These look-ups bring the findings' entries among those that have been read.
  for (const auto& finding : history_.empty() ? findings_ : std::span<const Finding>()) {
    ledger.for_finding(finding.key);
    for (const auto& option : finding.options) {
      for (const auto& part : option.fix) {
        if (texts.emplace(part.path(), part.baseline().id()).second) ledger.for_text(part.path(), part.baseline().id());
      }
    }
  }
  Strings commits;
  for (const auto* entry : ledger.read_so_far()) {
    if (!entry->commit.empty() && history_.try_emplace(entry->commit, false).second) commits.push_back(entry->commit);
  }
  const auto& git = state_.workspace().repository().git();
  const auto& tip = state_.head().commit;
  auto standing = in_history(git, commits, tip);
  const auto oldest = std::ranges::find_if(commits, [&](const auto& commit) { return standing.contains(commit); });
  for (const auto& commit : oldest == commits.end() ? Strings() : reverted_commits(git, *oldest, tip))
    standing.erase(commit);
  for (const auto& commit : standing) history_[commit] = true;
}

RecordedFix::State AppliedFixes::state_of(const LedgerEntry& entry) {
  using enum RecordedFix::State;
  if (!state_.ledger().undos_of(entry).empty()) return undone;
  if (entry.commit.empty()) return uncommitted;
  if (!history_.contains(entry.commit)) read_history();
  return history_[entry.commit] ? committed : unknown;
}

std::vector<RecordedFix> AppliedFixes::recorded(const FileFix& fix) {
  std::vector<RecordedFix> precedents;
  const auto entries = state_.ledger().for_text(fix.path(), fix.baseline().id());
  for (auto entry = entries.rbegin(); entry != entries.rend(); ++entry) {
    for (const auto& part : (*entry)->parts) {
      auto bound = part.path == fix.path() && part.action == Action::edit ? part.bind(fix.baseline()) : std::nullopt;
      if (bound) precedents.push_back({std::move(*bound), state_of(**entry)});
    }
  }
  return precedents;
}

FileFixes AppliedFixes::offered(const FileFix& fix) {
  if (!offered_) {
    offered_.emplace();
    for (const auto& finding : findings_) {
      for (const auto& option : finding.options) {
        for (const auto& part : option.fix) (*offered_)[part.path()].push_back(&part);
      }
    }
  }
  auto fixes = (*offered_)[fix.path()];
  std::erase_if(fixes, [&](const FileFix* other) {
    return other->action() != Action::edit || other->baseline().id() != fix.baseline().id();
  });
  return fixes;
}

bool AppliedFixes::has_moved(const FileFix& fix, const Replacement& edit, const Text& now) {
  if (!edit.range.empty() || !edit.text.ends_with('\n') || trim(edit.text).empty()) return false;
  const auto line = lines_of(trim(edit.text))[0];
  const auto count_in = [&](std::string_view text) { return std::ranges::count(lines_of(text), trim(line), trim); };
  auto expected = count_in(fix.baseline().view());
  for (const auto& other : recorded(fix)) {
    if (at_head_.place(other.fix, now, Layer::head).kind != Placement::Kind::present) continue;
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
  return fix && at_head_.place(*fix, now, Layer::head).kind == Placement::Kind::fits &&
         std::ranges::none_of(fix->change().parts(),
                              [&](const Replacement& edit) { return has_moved(*fix, edit, *now); });
}

bool AppliedFixes::is_in_effect(const LedgerEntry& entry) {
  if (state_of(entry) == RecordedFix::State::committed &&
      !std::ranges::all_of(entry.parts, [&](const auto& part) { return is_taken_back(part); }))
    return true;
  return std::ranges::all_of(entry.parts, [&](const StoredFix& part) {
    const auto fix = fix_of(part);
    return fix && at_head_.place(*fix, state_.head_text(part.path), Layer::head).kind == Placement::Kind::present;
  });
}

bool AppliedFixes::has_fixed(const Finding& finding) {
  return std::ranges::any_of(state_.ledger().for_finding(finding.key),
                             [&](const LedgerEntry* entry) { return is_in_effect(*entry); });
}

}  // namespace fixwright
