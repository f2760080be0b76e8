#include "core/run/schedule/undo.hpp"

#include <algorithm>
#include <set>

#include "core/base/error.hpp"
#include "core/tracking/applied_fixes.hpp"

namespace fixwright {
namespace {

/// Returns the entries of the fixes to undo, newest first.
std::vector<const LedgerEntry*> entries_to_undo(const RepoState& state, const Strings& ids) {
  AppliedFixes applied_fixes(state, {});
  std::set<std::string> wanted(ids.begin(), ids.end());
  std::set<std::string> seen;
  std::vector<const LedgerEntry*> found;
  auto entries = state.ledger().all();
  std::ranges::reverse(entries);
  std::set<std::string> paths;
  for (const auto* entry : entries) {
    for (const auto& part : entry->parts) paths.insert(part.path);
  }
  state.prefetch_attributes({paths.begin(), paths.end()});
  for (const auto* entry : entries) {
    const bool named =
        std::ranges::any_of(entry->findings, [&](const auto& finding) { return wanted.contains(finding.id); });
    const bool in_last_run = ids.empty() && (found.empty() || entry->run() == found[0]->run());
    if (!entry->undoes.empty() || (!named && !in_last_run) || seen.contains(entry->findings[0].key)) continue;
    if (!applied_fixes.is_in_effect(*entry)) {
      const auto differs_from_head = [&](const StoredFix& part) {
        return state.disk_text(part.path) != state.head_text(part.path);
      };
      if (found.empty() && entry->commit.empty() && std::ranges::all_of(entry->parts, differs_from_head)) {
        fail("the fix for {} was never committed, so there is no commit to take back. `git restore -p` discards edits.",
             entry->findings[0].id);
      }
      continue;
    }
    found.push_back(entry);
    seen.insert(entry->findings[0].key);
    for (const auto& finding : entry->findings) wanted.erase(finding.id);
  }
  if (!wanted.empty())
    fail("no fix for {} stands on this branch. `fixwright list` shows what is fixed.", *wanted.begin());
  if (found.empty()) fail("there is no fix on this branch to undo.");
  return found;
}

}  // namespace

Schedule schedule_undo(const RepoState& state, const Strings& ids) {
  Schedule schedule;
  for (const auto* entry : entries_to_undo(state, ids)) {
    const auto named = std::ranges::find_first_of(entry->findings, ids, {}, &LedgerEntry::FixedFinding::id);
    const auto* finding = named == entry->findings.end() ? entry->findings.data() : &*named;
    schedule.units.push_back(
        {&schedule.tasks.emplace_back(Task{.source = Task::Undo{entry, finding}, .number = schedule.tasks.size()})});
  }
  return schedule;
}

}  // namespace fixwright
