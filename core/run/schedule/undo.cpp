#include "core/run/schedule/undo.hpp"

#include <algorithm>
#include <set>

#include "core/base/error.hpp"
#include "core/tracking/applied_fixes.hpp"

namespace fixwright {
namespace {

/// Returns the layer in which the entry's fix is to be taken back, or nothing if none has it.
std::optional<Layer> layer_with(const LedgerEntry& entry, const RepoState& state, AppliedFixes& applied_fixes,
                                const ReadText& working_text) {
  if (entry.base == Layer::head && applied_fixes.is_in_effect(entry)) return Layer::head;
  if (!entry.commit.empty()) return std::nullopt;
  const auto index_text = [&](const std::string& path) { return state.index_text(path); };
  const auto is_staged = [&](const StoredFix& part) { return index_text(part.path) != state.head_text(part.path); };
  if (entry.base == Layer::index && std::ranges::any_of(entry.parts, is_staged) &&
      applied_fixes.is_present(entry, Layer::index, index_text)) {
    return Layer::index;
  }
  return applied_fixes.is_present(entry, Layer::working, working_text) ? std::optional(Layer::working) : std::nullopt;
}

/// Returns the layer of a scheduled undo that may bring the entry's result back. A later round of a run can edit what
/// an earlier round wrote, and an uncommitted fix has no commit to show that it still stands.
std::optional<Layer> layer_of_later_round(const LedgerEntry& entry, const std::map<Layer, Schedule>& schedules) {
  const auto edits_result = [&](const StoredFix& later) {
    return std::ranges::any_of(
        entry.parts, [&](const StoredFix& part) { return part.path == later.path && part.baseline != later.baseline; });
  };
  for (const auto& [layer, schedule] : schedules) {
    for (const auto& task : schedule.tasks) {
      const auto& later = *std::get<Task::Undo>(task.source).entry;
      if (later.base == entry.base && std::ranges::any_of(later.parts, edits_result)) return layer;
    }
  }
  return std::nullopt;
}

/// Returns the ledger's fixes, newest first.
Ledger::Entries recorded_fixes(const RepoState& state) {
  auto entries = state.ledger().all();
  std::erase_if(entries, [](const LedgerEntry* entry) { return !entry->undoes.empty(); });
  std::ranges::reverse(entries);
  std::set<std::string> paths;
  for (const auto* entry : entries) {
    for (const auto& part : entry->parts) paths.insert(part.path);
  }
  state.prefetch_attributes({paths.begin(), paths.end()});
  return entries;
}

void add_undo(Schedule& schedule, const LedgerEntry& entry, const Strings& ids) {
  const auto named = std::ranges::find_first_of(entry.findings, ids, {}, &LedgerEntry::FixedFinding::id);
  const auto* finding = named == entry.findings.end() ? entry.findings.data() : &*named;
  const Task task{.source = Task::Undo{&entry, finding}, .number = schedule.tasks.size()};
  schedule.units.push_back({&schedule.tasks.emplace_back(task)});
}

}  // namespace

std::map<Layer, Schedule> schedule_undo(const RepoState& state, const Strings& ids, const ReadText& working_text) {
  const auto entries = recorded_fixes(state);
  std::optional<std::string_view> last_run;
  // If the user has typed over the latest fix, an undo must not quietly revert the commits of an earlier run instead.
  const auto* latest = entries.empty() ? nullptr : entries[0];
  if (latest != nullptr && latest->base != Layer::head && state.ledger().undos_of(*latest).empty())
    last_run = latest->run();

  AppliedFixes applied_fixes(state, {});
  std::set<std::string> wanted(ids.begin(), ids.end());
  std::set<std::string> seen;
  std::map<Layer, Schedule> schedules;
  for (const auto* entry : entries) {
    const bool named =
        std::ranges::any_of(entry->findings, [&](const auto& finding) { return wanted.contains(finding.id); });
    const bool in_last_run = ids.empty() && last_run.value_or(entry->run()) == entry->run();
    if ((!named && !in_last_run) || seen.contains(entry->findings[0].key)) continue;
    auto layer = layer_with(*entry, state, applied_fixes, working_text);
    if (!layer && in_last_run && entry->base != Layer::head && state.ledger().undos_of(*entry).empty())
      layer = layer_of_later_round(*entry, schedules);
    if (!layer) continue;
    add_undo(schedules[*layer], *entry, ids);
    last_run = entry->run();
    seen.insert(entry->findings[0].key);
    for (const auto& finding : entry->findings) wanted.erase(finding.id);
  }
  if (!wanted.empty())
    fail("no fix for {} stands on this branch. `fixwright list` shows what is fixed.", *wanted.begin());
  if (schedules.empty() && last_run) {
    fail(
        "the last fix, for {}, was not committed and its text has changed since. To undo an earlier fix, name its "
        "finding.",
        entries[0]->findings[0].id);
  }
  if (schedules.empty()) fail("there is no fix on this branch to undo.");
  return schedules;
}

}  // namespace fixwright
