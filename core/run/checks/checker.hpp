#pragma once

#include <map>

#include "core/base/lru_cache.hpp"
#include "core/model/destination.hpp"
#include "core/run/checks/source_judge.hpp"
#include "core/run/stack/candidate.hpp"
#include "core/verify/workers.hpp"

namespace fixwright {

/// Runs the configured checks to decide whether fixes may land.
///
/// A plain check passes if its command succeeds with the fixes. If it fails, a baseline run without the fixes shows
/// whether they are the cause. A comparing check always runs both ways, and passes if it reports no new finding.
/// Verdicts are cached by snapshot, so the run after one fix serves as the baseline run of the next.
///
/// Uncommitted work is often unfinished, so two rules differ there. A tool's own edit gets only the checks that the
/// request names. And a check that also fails without the fix is skipped.
class Checker {
public:
  /// `base` is the tree that the fixes are placed on. `sources` is asked like a batch check, unless it is null.
  Checker(const std::vector<Check>& checks, Layer base, Verify verify, SourceJudge* sources)
      : checks_(checks), base_(base), verify_(std::move(verify)), sources_(sources) {}

  /// What to do when a plain check without `{files}` fails. Skipping the baseline run saves time, but the refusal then
  /// does not say whether the check also fails without the fixes.
  enum class OnFailure : std::uint8_t { run_baseline, skip_baseline_run };

  /// Runs the checks that apply to `fixes`: those of one `mode`, or all if it is empty. Returns a status for each fix,
  /// or the first refusal. `make_trees` is called only if some check applies.
  Result<std::vector<CheckStatus>> check(const std::vector<const TaskResult*>& fixes,
                                         const std::function<BeforeAfter()>& make_trees, std::optional<CheckMode> mode,
                                         OnFailure on_failure = OnFailure::run_baseline);

  /// Returns the queries that `check` will make if every check passes, so that workers can start on them. The baseline
  /// run of a comparing check without `{files}` is omitted, since it is the previous candidate's run.
  std::vector<Query> queries(const std::vector<const TaskResult*>& fixes,
                             const std::function<BeforeAfter()>& make_trees, std::optional<CheckMode> mode) const;

  /// One check, applied to one change.
  struct CheckRequest {
    const Check& check;
    Strings files;
    const BeforeAfter& trees;
    /// Set for the check that an evaluation report names for its failure. Such a check is expected to fail without the
    /// fix, so a plain one gets no baseline run.
    bool is_evaluation_check = false;
    bool from_fixer = false;
    OnFailure on_failure = OnFailure::run_baseline;
    /// The plain checks without `{files}` that came before this one. It may need what they build, so they are repeated
    /// before its baseline run.
    std::vector<const Check*> prerequisites;
  };
  /// Runs a single check, and returns a refusal if the change does not pass it.
  std::optional<Refusal> evaluate(const CheckRequest& request);
  bool fails_without_fixes(const CheckRequest& request);

private:
  /// Returns the cached verdict, or else runs the `prerequisites` and then the check.
  Verdict verdict(const CheckRequest& request, const Snapshot& tree,
                  const std::vector<const Check*>& prerequisites = {});
  std::optional<Refusal> evaluate_plain(const CheckRequest& request);
  std::optional<Refusal> evaluate_comparing(const CheckRequest& request);
  /// Returns the fixes that `check` is to run on, or none if it is not of this `mode`.
  std::vector<const TaskResult*> covered_by(const Check& check, const std::vector<const TaskResult*>& fixes,
                                            std::optional<CheckMode> mode) const;
  /// Returns the status that the check gives to each fix that it covers, or its refusal.
  Result<CheckStatus> status_for(const CheckRequest& request);

  const std::vector<Check>& checks_;
  Layer base_;
  Verify verify_;
  SourceJudge* sources_;
  /// Each check's recent verdicts. The key is the snapshot and the file list.
  std::map<const Check*, LruCache<Verdict>> verdicts_;
};

}  // namespace fixwright
