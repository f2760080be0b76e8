#pragma once

#include <map>

#include "core/run/prepare/candidate_formatter.hpp"
#include "core/run/prepare/old_judge.hpp"
#include "core/run/prepare/refused_files.hpp"

namespace fixwright {

/// Turns one unit of the schedule into a checked candidate on top of the stack, with its commit if the run makes
/// commits. It leaves the stack as it was.
///
/// A unit of tools' edits is composed, formatted, checked and committed as a whole. If that fails, bisection finds the
/// bad fix and the others are tried again without it. With the fixes 1, 2 and 3, of which 2 breaks the tests:
///
///     {1, 2, 3} fails;  {1} passes;  {1, 2} fails;  so 2 is refused, and {1, 3} is checked and committed.
///
/// Any other unit is prepared one task at a time, because a fixer, an undo and the user's own change each need the
/// text that the tasks before them leave. Each task is then proved, checked, retried and approved by itself.
class Preparer {
public:
  explicit Preparer(const RunContext& run) : run_(run), formatter_(run) {}

  /// Returns the tasks to prepare for a unit of the schedule. A hook may have made those of later units join it.
  const CommitUnit& tasks_for(const CommitUnit* unit) { return refused_files_.tasks_for(unit); }
  /// Runs the checks of one `mode`, or all checks if it is empty.
  Candidate prepare(const CommitUnit& unit, std::optional<CheckMode> mode, const KnownFailures& known_failures);

private:
  // Units of tools' edits.
  Candidate prepare_together(const CommitUnit& unit, std::optional<CheckMode> mode, KnownFailures failures);
  std::optional<Refusal> format_and_check(Candidate& candidate, std::optional<CheckMode> mode);

  // All other units.
  Candidate prepare_in_sequence(const CommitUnit& unit, std::optional<CheckMode> mode, KnownFailures failures);
  /// Prepares each task on top of those before it, and returns them as one candidate with no commit.
  Candidate prepare_each(Tasks tasks, std::optional<CheckMode> mode, const KnownFailures& failures);
  Candidate prepare_task(const Task* task, std::optional<CheckMode> mode, const KnownFailures& failures);
  /// Formats, proves and checks a candidate of one task, and asks for approval. `unfixed` gets the targets that the
  /// source still reports.
  std::optional<Refusal> validate(Candidate& candidate, std::optional<CheckMode> mode, Targets& unfixed);
  /// Has the fixer called again for the targets that its accepted change left, or else refuses them as not fixed.
  void handle_unfixed(Candidate& candidate, const Targets& tried, const Targets& unfixed);
  /// `tried` are the targets that the fix was made for.
  std::optional<Refusal> ask_for_approval(const Candidate& candidate, const Targets& tried);

  std::optional<Refusal> check(Candidate& candidate, std::optional<CheckMode> mode);
  std::optional<Refusal> commit(Candidate& candidate);
  /// Takes what a commit hook has changed into the candidate, and proves and checks the result again.
  std::optional<Refusal> accept_hook_rewrites(Candidate& candidate, const Commit& commit);
  void record_failure(Tasks tasks, Refusal refusal, KnownFailures& failures) const;

  const RunContext& run_;
  CandidateFormatter formatter_;
  OldJudge old_judge_{run_};
  RefusedFiles refused_files_{run_};
  /// The user's answers, by task and digest of the fix, so that a candidate which is prepared again asks no one twice.
  std::map<std::pair<const Task*, std::uint64_t>, bool> approvals_;
};

}  // namespace fixwright
