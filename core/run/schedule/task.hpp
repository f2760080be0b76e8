#pragma once

#include <span>
#include <variant>
#include <vector>

#include "core/base/distinct_paths.hpp"
#include "core/plan/selection.hpp"
#include "core/state/ledger.hpp"

namespace fixwright {

/// A finding that a task is to settle.
struct Target {
  const Finding* finding;
  FindingIndex index;
  const Option* option;            ///< Null for the user's own changes.
  const Choice* choice;            ///< Null for a twin that nobody selected.
  const Source* source = nullptr;  ///< The one that can be asked about it again.
  Proof proof = Proof::none;       ///< Only in an ending.

  // The finding's words for a fixer or a commit message. An outsider's are left out, unless the user named it.
  std::string_view title() const {
    return finding->review_or_empty().opened_by_outsider && !is_named() ? "An outsider's review thread"
                                                                        : std::string_view(finding->title);
  }
  const std::string& description() const {
    const auto& review = finding->review_or_empty();
    return review.is_thread && !is_named() ? review.trusted_description : finding->description;
  }
  bool is_named() const { return choice != nullptr && choice->by_id; }
};
using Targets = std::vector<Target>;

/// Each file of their findings, once.
inline Strings files_of(const Targets& targets) {
  DistinctPaths distinct;
  for (const auto& target : targets) distinct.add(target.finding->files);
  return distinct.paths();
}

/// One fix to be made, and where it comes from. It never changes during a run.
struct Task {
  struct Edits {
    const Option* option;
  };
  struct FixerCall {
    const Fixer* fixer;
    FindingIndexes after;  ///< It starts once these have had their turn.
  };
  struct OwnChanges {};
  struct Undo {
    const LedgerEntry* entry;
    const LedgerEntry::Settled* finding;
  };

  std::variant<Edits, FixerCall, OwnChanges, Undo> source;
  Targets targets;  ///< None for an undo.
  FindingIndexes dependencies;
  std::size_t phase = 0;
  std::size_t number = 0;  ///< Its position in the schedule.

  const Undo* undo() const { return std::get_if<Undo>(&source); }
  const Fixer* fixer() const {
    const auto* call = std::get_if<FixerCall>(&source);
    return call == nullptr ? nullptr : call->fixer;
  }
  bool has_edits() const { return std::holds_alternative<Edits>(source); }
  /// No tool wrote its edits, so a fixer needs to hear at once what fails, and a person is asked about what has passed.
  bool needs_proof() const { return !has_edits() && undo() == nullptr; }
  const std::string& id() const { return undo() != nullptr ? undo()->finding->id : targets[0].finding->id; }
  /// The name of the one check that is for it, if its report says.
  std::string_view gate() const {
    return targets.empty() ? std::string_view() : targets[0].finding->review_or_empty().gate;
  }
};

/// The tasks of one commit.
using CommitUnit = std::vector<const Task*>;

}  // namespace fixwright
