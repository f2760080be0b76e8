#pragma once

#include <span>
#include <vector>

#include "core/model/outcome.hpp"
#include "core/publish/changeset.hpp"
#include "core/run/schedule/task.hpp"

namespace fixwright {

/// What the checks have shown about one fix.
struct CheckStatus {
  Validation validation = Validation::none;
  std::string note;  ///< Why a check was skipped.

  /// Combines the status from a further check. One skipped check makes the whole status `skipped`.
  void add(const CheckStatus& more);
};

/// How a task ends for some of its targets: with a fix or with a refusal. It becomes final when its candidate lands.
struct TaskResult {
  const Task* task = nullptr;
  Targets targets;
  SharedRefusal refusal;
  /// The fix as its source gave it. To save memory, an undo's fix is emptied when the next undo is prepared.
  const Fix* fix = nullptr;
  /// The fix as it will land. It differs from `fix` if a formatter or a hook has rewritten it. Fixes that the rewrite
  /// has merged point to the same one.
  const Fix* final_fix = nullptr;
  Strings files;
  ObjectId commit;
  CheckStatus checks;
  std::shared_ptr<const FixerNotes> fixer_notes;
  int retries = 0;
  bool rewritten_by_hook = false;
  Strings warnings;
  Strings suppressions;  ///< The ways in which the fix silences a tool or a test. Only a person can allow these.
  std::string diff;      ///< Set only in a preview or a proposal.

  bool has_fix() const { return fix != nullptr && !refusal; }
};
using TaskResults = std::vector<TaskResult>;

/// Returns the findings that a commit message describes. Of the findings that share one edit, that is only the first.
Targets described_findings(const std::vector<const TaskResult*>& fixes);

/// Whether the findings that depend on a finding with this refusal must be left alone.
inline bool blocks_dependents(const Refusal& refusal) {
  return is_failure(refusal.code) || refusal.code == Code::dependency_failed || refusal.code == Code::disputed;
}

inline Refusal dependency_failed(const Finding& needed) {
  return {Code::dependency_failed, "it depends on " + needed.id + ", which was not fixed"};
}

/// Fixes that have been prepared on top of earlier candidates and are not published yet.
///
/// A candidate also holds the refusals that came up while it was prepared. When it is dropped they go with it, so a fix
/// that was refused only because of a dropped candidate gets another try.
struct Candidate {
  Changeset change;
  TaskResults task_results;
  std::size_t unit = 0;  ///< The position in the schedule of the first unit that it holds.
  bool awaits_batch_checks = false;
  /// The unit is not finished. Either a fixer has fixed only some findings of its group and will be called for the
  /// rest, or a hook's refusal has changed which fixes to try together.
  bool needs_another_try = false;

  /// Returns the results that have a fix.
  std::vector<const TaskResult*> fixes() const;
  bool has_fixes() const;
  /// The candidate must have a fix.
  TaskResult& first_fix();

  /// Gives each fix in turn the next of `statuses`, and removes those that it has used.
  void record_checks(std::span<const CheckStatus>& statuses);
  /// Removes the disputes of findings that the first fix has been proved to fix anyway.
  void drop_disputes_of_fixed_findings();
  /// Appends the candidate that was prepared on top of this one.
  void append(Candidate next);
  /// Returns this candidate with no change, and with `refusal` in place of each fix.
  Candidate refused(const SharedRefusal& refusal) &&;
};

}  // namespace fixwright
