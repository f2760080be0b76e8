#pragma once

#include <vector>

#include "core/publish/changeset.hpp"
#include "core/run/schedule/task.hpp"

namespace fixwright {

/// What the checks have shown of one fix.
struct CheckStatus {
  Validation validation = Validation::none;
  std::string note;

  void add(const CheckStatus& more);
};

/// How a task ends for some of its targets, if the candidate that holds this lands.
struct TaskResult {
  const Task* task = nullptr;
  Targets targets;
  SharedRefusal refusal;
  const Fix* fix = nullptr;        ///< An undo's is emptied when the next undo is supplied.
  const Fix* committed = nullptr;  ///< The same, unless a hook has rewritten it.
  Strings files;
  ObjectId commit;
  CheckStatus checks;
  int retries = 0;
  bool rewritten_by_hook = false;
  Strings warnings;
  Strings suppressions;  ///< What only a person can allow.
  std::string diff;      ///< Only for a preview or a proposal.

  bool is_taken() const { return fix != nullptr && !refusal; }
};
using TaskResults = std::vector<TaskResult>;

/// The findings that a message speaks of. Twins say the same, so the first stands for them.
Targets described_findings(const std::vector<const TaskResult*>& fixes);

/// Fixes that are prepared on top of earlier ones, with the refusals that came up there. Dropping it drops those too.
struct Candidate {
  Changeset change;
  TaskResults task_results;
  std::size_t unit = 0;  ///< The first unit of the schedule that it holds.
  bool awaits_batch_checks = false;
  bool leaves_work = false;  ///< A fixer gets another try at what it has left, so the unit is not over.

  std::vector<const TaskResult*> taken() const;
  bool has_fixes() const;
  /// Extends it with the candidate that was prepared on top of it.
  void absorb(Candidate next);
  /// With each of its fixes refused.
  Candidate refused(const SharedRefusal& refusal) &&;
};

/// Puts the results of `patch` on top of `overlay`.
void lay_over(Patch& overlay, const Patch& patch);

}  // namespace fixwright
