#pragma once

#include <algorithm>
#include <span>
#include <variant>
#include <vector>

#include "core/base/distinct_paths.hpp"
#include "core/plan/selection.hpp"
#include "core/state/ledger.hpp"

namespace fixwright {

/// A finding that a task is meant to fix.
struct Target {
  const Finding* finding;
  FindingIndex index;
  const Option* option;            ///< Null if the fix is the user's own change.
  const Choice* choice;            ///< Null for a finding that was not selected, but has the same fix as one that was.
  const Source* source = nullptr;  ///< The source that can be asked about the finding again, if there is one.
  Proof proof = Proof::none;       ///< Set only in a `TaskResult`.

  /// The title and the description to give to a fixer or to put in a commit message. They leave out what an outsider
  /// wrote in a review thread, unless the user has selected that thread by its id.
  std::string_view title() const {
    if (finding->review_or_empty().opened_by_outsider && !is_selected_by_id()) return "An outsider's review thread";
    return finding->title;
  }
  const std::string& description() const {
    const auto& review = finding->review_or_empty();
    return review.is_thread && !is_selected_by_id() ? review.trusted_description : finding->description;
  }
  /// Whether the option's edits are only a suggestion to a fixer, so that its label may not describe the fix.
  bool has_suggestions() const { return choice != nullptr && !choice->suggestions.empty(); }
  bool is_selected_by_id() const { return choice != nullptr && choice->by_id; }
};
using Targets = std::vector<Target>;

/// Returns each file of the targets' findings once.
inline Strings files_of(const Targets& targets) {
  DistinctPaths distinct;
  for (const auto& target : targets) distinct.add(target.finding->files());
  return distinct.paths();
}

/// One fix to be made, and where it comes from. A task never changes during a run.
struct Task {
  /// The report holds the fix.
  struct Edits {
    const Option* option;
  };
  /// A fixer makes the fix.
  struct FixerCall {
    const Fixer* fixer;
    FindingIndexes after;  ///< The fixer starts only when the tasks of these findings are done.
  };
  /// The user's uncommitted changes are the fix.
  struct OwnChanges {
    const OwnFix* fix = nullptr;  ///< Null if the fix is all changes to the files of the finding.
  };
  /// The fix is the inverse of an earlier one.
  struct Undo {
    const LedgerEntry* entry;
    const LedgerEntry::FixedFinding* finding;
  };

  std::variant<Edits, FixerCall, OwnChanges, Undo> source;
  Targets targets;  ///< Empty for an undo.
  FindingIndexes dependencies;
  std::size_t phase = 0;
  std::size_t number = 0;     ///< The task's position in the schedule.
  std::string fixup_subject;  ///< If this is set, it is the subject of the task's commit.

  const Undo* undo() const { return std::get_if<Undo>(&source); }
  const Fixer* fixer() const {
    const auto* call = std::get_if<FixerCall>(&source);
    return call == nullptr ? nullptr : call->fixer;
  }
  const OwnFix* own_fix() const {
    const auto* own = std::get_if<OwnChanges>(&source);
    return own == nullptr ? nullptr : own->fix;
  }
  bool has_edits() const { return std::holds_alternative<Edits>(source); }
  /// Whether a fixer or the user makes the fix. Such a change is proved by a rescan, and shown for approval.
  bool needs_proof() const { return !has_edits() && undo() == nullptr; }
  const std::string& id() const { return undo() != nullptr ? undo()->finding->id : targets[0].finding->id; }
  /// Returns the name of the only check to run for this task, if an evaluation report names one.
  std::string_view evaluation_check() const {
    return targets.empty() ? std::string_view() : targets[0].finding->review_or_empty().evaluation_check;
  }
};

/// The tasks that land together, as one commit if the run makes commits.
using CommitUnit = std::vector<const Task*>;

/// Whether the unit gets the batch checks by itself too. A fixer must hear at once what fails, so that it can try
/// again, and a person should be asked only about a change that has passed.
inline bool is_checked_alone(const CommitUnit& unit) {
  return std::ranges::any_of(unit, &Task::needs_proof);
}

}  // namespace fixwright
