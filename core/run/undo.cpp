#include "core/run/undo.hpp"

#include <algorithm>
#include <set>

#include "core/base/error.hpp"
#include "core/locate/tracker.hpp"
#include "core/publish/recovery.hpp"

namespace fixwright {
namespace {

/// Newest first.
std::vector<const LedgerEntry*> entries_to_undo(Project& project, const Strings& ids) {
  const Catalog none;
  Tracker tracker(project, none);
  std::set<std::string> wanted(ids.begin(), ids.end());
  std::set<std::string> seen;
  std::vector<const LedgerEntry*> found;
  const auto& entries = project.ledger().entries();
  for (auto entry = entries.rbegin(); entry != entries.rend(); ++entry) {
    const bool named =
        std::ranges::any_of(entry->findings, [&](const auto& finding) { return wanted.contains(finding.id); });
    const bool in_last_run = ids.empty() && (found.empty() || entry->run() == found[0]->run());
    if (!entry->undoes.empty() || (!named && !in_last_run) || seen.contains(entry->findings[0].key)) continue;
    if (!tracker.stands(*entry)) {
      const auto in_work_tree = [&](const StoredFix& part) {
        return project.files().disk_text(part.path) != project.files().head_text(part.path);
      };
      if (found.empty() && entry->commit.empty() && std::ranges::all_of(entry->parts, in_work_tree)) {
        fail("the fix for {} was never committed, so there is no commit to take back. `git restore -p` discards edits.",
             entry->findings[0].id);
      }
      continue;
    }
    found.push_back(&*entry);
    seen.insert(entry->findings[0].key);
    for (const auto& finding : entry->findings) wanted.erase(finding.id);
  }
  if (!wanted.empty())
    fail("no fix for {} stands on this branch. `fixwright list` shows what is fixed.", *wanted.begin());
  if (found.empty()) fail("there is no fix on this branch to undo.");
  return found;
}

}  // namespace

Summary undo(Project& project, const Strings& ids, Purpose purpose, Host& host, const std::stop_token& stop) {
  project.require_repository();
  if (purpose == Purpose::land) take_turn(project, stop);
  Catalog catalog;
  Selection selection;
  for (const auto* entry : entries_to_undo(project, ids)) {
    const auto named = std::ranges::find_first_of(entry->findings, ids, {}, &LedgerEntry::Settled::id);
    const auto& settled = named == entry->findings.end() ? entry->findings[0] : *named;
    Finding finding{{.id = settled.id, .rule = entry->scope, .title = entry->title}, settled.key};
    for (const auto& part : entry->parts) finding.files.push_back(part.path);
    selection.choices.push_back({.finding = catalog.findings.size(), .undoes = std::make_shared<LedgerEntry>(*entry)});
    catalog.findings.push_back(std::move(finding));
  }
  catalog.plan.slots.resize(catalog.findings.size());
  return run(project, catalog, selection, {.purpose = purpose}, host, stop).summary;
}

}  // namespace fixwright
