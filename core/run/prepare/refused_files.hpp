#pragma once

#include <map>
#include <optional>
#include <set>

#include "core/run/prepare/candidate_builder.hpp"

namespace fixwright {

/// Gets fixes past a pre-commit hook that lints each staged file as a whole, and so refuses one fix because of the
/// file's other findings. When the hook refuses a file, all selected fixes of that file join the unit. If it refuses
/// that too, the lines that it names decide:
///
///     a line that no fix touched   The file's fixes fail together, and the hook is not asked about the file again.
///     only lines of some fixes     Those fixes fail, and the others are tried again.
///     no line                      The file's fixes go back to their own units, where bisection finds the bad one.
///
/// A hook that lints the whole project fails without the fix too, and gets the file's fixes together all the same. Its
/// refusal holds the output of the run without the fix, whose lines say nothing of the fixes, so the last row applies.
class RefusedFiles {
public:
  explicit RefusedFiles(const RunContext& run) : run_(run) {}

  /// Returns the tasks to prepare for a unit of the schedule, which becomes the current unit.
  const CommitUnit& tasks_for(const CommitUnit* unit);
  /// Returns why the hook is known to refuse the task, or null.
  SharedRefusal failure_of(const Task* task) const;

  /// Learns from a refusal of the current unit. Returns true if the unit must now be prepared anew, and false if the
  /// caller must look for the bad fix.
  bool learn_from(const Candidate& candidate, const Refusal& refusal);
  /// Rewords the refusal of a hook that also fails without the fix, if it names files that the candidate leaves alone.
  void blame_other_files(const Candidate& candidate, Refusal& refusal);
  /// Notes that the hooks have accepted the candidate's files, so a later refusal is not due to their old findings.
  void note_accepted(const Candidate& candidate);

private:
  using Lines = std::set<std::size_t>;

  const CommitUnit& tasks_in(const std::string& path);
  CommitUnit with_joined_tasks(const CommitUnit& unit);
  /// Judges a file of which `candidate` has all fixes. Returns whether any task has failed.
  bool judge(const Candidate& candidate, const std::string& path, const Lines& named, const Refusal& refusal);
  Refusal refusal_of_file(const Candidate& candidate, const std::string& path, const Lines& lines,
                          Refusal refusal) const;
  /// Returns the refusal for findings that the hook names, that only the fixes have brought, and that have safe fixes.
  std::optional<Refusal> refusal_of_next_round(const Candidate& candidate, const std::string& path, const Lines& named,
                                               Refusal refusal) const;
  void record_failure(const CommitUnit& tasks, Refusal refusal);

  const RunContext& run_;
  const CommitUnit* current_ = nullptr;
  CommitUnit widened_;
  /// For each unit, the files whose fixes have joined it, and whether the hook named an untouched line of that file.
  std::map<const CommitUnit*, std::map<std::string, bool>> joined_;
  std::set<std::string> kept_apart_;  ///< The files for which joining has not helped.
  std::set<std::string> accepted_;
  std::map<std::string, CommitUnit> tasks_by_file_;  ///< It is filled at the first refusal.
  std::optional<Strings> named_without_fix_;         ///< The files with findings that the hook names without any fix.
  KnownFailures failures_;
};

}  // namespace fixwright
