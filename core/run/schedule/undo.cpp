#include "core/run/schedule/undo.hpp"

#include <algorithm>
#include <set>

#include "core/base/error.hpp"
#include "core/tracking/applied_fixes.hpp"

namespace fixwright {
namespace {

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

/// A fix cannot be undone while another one has all of its edits too. So among the fixes that one commit made to one
/// text, those with the most edits go first.
void put_larger_fixes_first(Ledger::Entries& entries) {
  const auto edit_count = [](const LedgerEntry* entry) {
    std::size_t count = 0;
    for (const auto& part : entry->parts) count += part.parts.size();
    return count;
  };
  const auto is_apart = [](const LedgerEntry* left, const LedgerEntry* right) {
    return left->commit != right->commit || left->parts.empty() || right->parts.empty() ||
           left->parts[0].path != right->parts[0].path || left->parts[0].baseline != right->parts[0].baseline;
  };
  for (auto first = entries.begin(); first != entries.end();) {
    auto last = std::adjacent_find(first, entries.end(), is_apart);
    if (last != entries.end()) ++last;
    std::ranges::stable_sort(first, last, std::greater(), edit_count);
    first = last;
  }
}

/// Chooses the ledger's fixes that an undo takes back.
///
/// A fix is on this branch if its commit is, or a copy of that commit. It is scheduled even if its lines have changed
/// since, so that the undo reports it as failed. Where no commit is left to tell, only the fix's result can show it.
class UndoScheduler {
public:
  UndoScheduler(const RepoState& state, const ReadText& working_text) : state_(state), working_text_(working_text) {}

  std::map<Layer, Schedule> for_findings(const Strings& ids) && {
    std::set<std::string> wanted(ids.begin(), ids.end());
    const auto is_wanted = [&](const auto& finding) { return wanted.contains(finding.id); };
    for (const auto* entry : entries_) {
      const auto named = std::ranges::find_if(entry->findings, is_wanted);
      const auto found = named == entry->findings.end() ? std::nullopt : find(*entry);
      if (!found) continue;
      add(*entry, *named, found->layer);
      for (const auto& finding : entry->findings) wanted.erase(finding.id);
    }
    if (!wanted.empty()) fail_on_missing_fix(*wanted.begin());
    return std::move(schedules_);
  }

  std::map<Layer, Schedule> for_last_run() && {
    auto of_run = entries_;
    std::erase_if(of_run, [run = last_run()](const LedgerEntry* entry) { return entry->run() != run; });
    put_larger_fixes_first(of_run);
    std::vector<std::pair<const LedgerEntry*, std::optional<Found>>> fixes;
    std::map<Layer, Layer> layers_by_base;
    for (const auto* entry : of_run) {
      const auto found = fixes.emplace_back(entry, find(*entry)).second;
      if (found && !found->by_commit) layers_by_base.try_emplace(entry->base, found->layer);
      // A run that made commits may have made fixes in place too, and the user may have typed over all of those.
      if (found) layers_by_base.try_emplace(Layer::working, Layer::working);
    }
    std::set<Digest> seen;
    for (const auto& [entry, found] : fixes) {
      // A fix is recorded again if publishing it has to start over.
      const bool is_repeated = seen.contains(entry->findings[0].key);
      if (is_repeated && !(found && found->by_commit)) continue;
      const auto layer = found ? found->layer : layer_of_overwritten(*entry, layers_by_base);
      if (!layer) continue;
      add(*entry, entry->findings[0], *layer);
      seen.insert(entry->findings[0].key);
    }
    if (schedules_.empty()) {
      fail(
          "the last fix, for {}, was not committed and its text has changed since. To undo an earlier fix, name its "
          "finding.",
          entries_[0]->findings[0].id);
    }
    return std::move(schedules_);
  }

private:
  /// Where a fix is to be taken back.
  struct Found {
    Layer layer;
    bool by_commit = false;  ///< Otherwise only the text shows the fix.
  };

  [[noreturn]] void fail_on_missing_fix(const std::string& id) {
    const bool was_made_in_place = std::ranges::any_of(entries_, [&](const LedgerEntry* entry) {
      return entry->commit.empty() && std::ranges::count(entry->findings, id, &LedgerEntry::FixedFinding::id) > 0 &&
             !applied_.is_undone(*entry);
    });
    if (!was_made_in_place) fail("this branch has no fix for {} to undo. `fixwright list` shows what is fixed.", id);
    fail(
        "the fix for {} cannot be undone by itself, because its lines or those next to them have changed since. If a "
        "later fix changed them, `fixwright undo` with no id takes back the whole last run.",
        id);
  }

  ReadText reader(Layer layer) const {
    if (layer == Layer::working) return working_text_;
    return [this, layer](const std::string& path) {
      return layer == Layer::head ? state_.head_text(path) : state_.index_text(path);
    };
  }

  bool is_present(const LedgerEntry& entry, Layer layer) { return applied_.is_present(entry, layer, reader(layer)); }
  bool can_withdraw(const LedgerEntry& entry, Layer layer) {
    return applied_.can_withdraw(entry, layer, reader(layer));
  }

  /// The same finding may have been fixed once on each of two branches, with the same result.
  bool is_result_of_another_commit(const LedgerEntry& entry) {
    return std::ranges::any_of(state_.ledger().for_finding(entry.findings[0].key), [&](const LedgerEntry* other) {
      return other != &entry && applied_.commit_stands(*other) && is_present(*other, Layer::head);
    });
  }

  bool was_made_on_another_branch(const LedgerEntry& entry) const {
    return !entry.branch.empty() && entry.branch != state_.head().branch;
  }

  /// Whether the fix's commit was squashed on this branch, and the user has changed the fixed lines too.
  bool was_squashed_and_edited(const LedgerEntry& entry) {
    return !entry.commit.empty() && !was_made_on_another_branch(entry) && !applied_.is_undone(entry) &&
           applied_.is_named_in_history(entry) && !applied_.fits(entry, Layer::head, reader(Layer::head));
  }

  std::optional<Found> find(const LedgerEntry& entry) {
    if (applied_.commit_stands(entry)) {
      if (applied_.is_taken_back(entry) && !is_present(entry, Layer::head)) return std::nullopt;
      return Found{Layer::head, true};
    }
    if (entry.base == Layer::head && (is_present(entry, Layer::head) || was_squashed_and_edited(entry)))
      return is_result_of_another_commit(entry) ? std::nullopt : std::optional(Found{Layer::head});
    if (!entry.commit.empty()) return std::nullopt;
    const auto is_staged = [&](const StoredFix& part) {
      return state_.index_text(part.path) != state_.head_text(part.path);
    };
    if (entry.base == Layer::index && std::ranges::any_of(entry.parts, is_staged) && can_withdraw(entry, Layer::index))
      return Found{Layer::index};
    return can_withdraw(entry, Layer::working) ? std::optional(Found{Layer::working}) : std::nullopt;
  }

  /// Returns the name of the latest run that has a fix on this branch.
  std::string_view last_run() {
    // If the user has typed over the latest fix, an undo must not quietly revert the commits of an earlier run instead.
    if (!entries_.empty() && entries_[0]->base != Layer::head && !applied_.is_undone(*entries_[0]))
      return entries_[0]->run();
    for (const auto* entry : entries_) {
      const auto found = find(*entry);
      if (!found) continue;
      if (!found->by_commit && was_made_on_another_branch(*entry) && !applied_.is_named_in_history(*entry)) {
        fail(
            "the fix for {} was committed on another branch. This branch has the same change, but no commit says that "
            "it is that fix. Name the findings to undo.",
            entry->findings[0].id);
      }
      return entry->run();
    }
    fail("there is no fix on this branch to undo.");
  }

  /// Returns the layer of a scheduled undo that may bring the entry's result back, since a later round of a run can
  /// edit what an earlier round wrote.
  std::optional<Layer> layer_of_later_round(const LedgerEntry& entry) const {
    const auto edits_result = [&](const StoredFix& later) {
      return std::ranges::any_of(entry.parts, [&](const StoredFix& part) {
        return part.path == later.path && part.baseline != later.baseline;
      });
    };
    for (const auto& [layer, schedule] : schedules_) {
      for (const auto& task : schedule.tasks) {
        const auto& later = *std::get<Task::Undo>(task.source).entry;
        if (later.base == entry.base && std::ranges::any_of(later.parts, edits_result)) return layer;
      }
    }
    return std::nullopt;
  }

  /// Returns the layer for a fix of the last run that was not found, if that is because its result has been edited.
  /// `layers_by_base` says where the run's other fixes are that no commit shows.
  std::optional<Layer> layer_of_overwritten(const LedgerEntry& entry, const std::map<Layer, Layer>& layers_by_base) {
    if (applied_.is_undone(entry)) return std::nullopt;
    const auto of_others = layers_by_base.find(entry.base);
    if (of_others == layers_by_base.end())
      return applied_.commit_stands(entry) ? layer_of_later_round(entry) : std::nullopt;
    if (const auto layer = layer_of_later_round(entry)) return layer;
    const auto layer = of_others->second;
    if (is_present(entry, layer) || applied_.fits(entry, layer, reader(layer))) return std::nullopt;
    return layer;
  }

  /// Fixes that were committed together are undone in one commit.
  void add(const LedgerEntry& entry, const LedgerEntry::FixedFinding& finding, Layer layer) {
    auto& schedule = schedules_[layer];
    const bool shares_commit = layer == Layer::head && !entry.commit.empty() && !schedule.tasks.empty() &&
                               schedule.tasks.back().undo()->entry->commit == entry.commit;
    if (!shares_commit) schedule.units.emplace_back();
    const Task task{.source = Task::Undo{&entry, &finding}, .number = schedule.tasks.size()};
    schedule.units.back().push_back(&schedule.tasks.emplace_back(task));
  }

  const RepoState& state_;
  const ReadText& working_text_;
  const Ledger::Entries entries_ = recorded_fixes(state_);
  AppliedFixes applied_{state_, no_findings()};
  std::map<Layer, Schedule> schedules_;
};

}  // namespace

std::map<Layer, Schedule> schedule_undo(const RepoState& state, const Strings& ids, const ReadText& working_text) {
  UndoScheduler scheduler(state, working_text);
  return ids.empty() ? std::move(scheduler).for_last_run() : std::move(scheduler).for_findings(ids);
}

}  // namespace fixwright
