#pragma once

#include <memory>
#include <optional>

#include "core/app/findings_snapshot.hpp"
#include "core/app/lookup.hpp"
#include "core/gate/gate.hpp"
#include "core/load/loading.hpp"
#include "core/model/verification.hpp"
#include "core/plan/filter.hpp"
#include "core/run/driver.hpp"

// The arguments and results of `Engine`. A request is plain data, and holds every choice in which front ends differ.
namespace fixwright {

struct Request {
  /// When the sources of fixwright.toml run before the reports are read.
  enum class Scan : std::uint8_t {
    never,
    /// Only `Engine::fix` scans. It does not if the request names reports, is a preview, or selects `manual`.
    before_fixing,
    /// The requests that only read findings scan, unless there is no source. `Engine::fix` does not scan.
    if_configured,
    always,
  };

  LoadRequest load;
  Overrides overrides;
  Scan scan = Scan::never;
  bool skips_hooks = false;  ///< See `RunOptions::skips_hooks`. Only `Engine::undo` reads it.
  /// The findings that the user was looking at. If this is set, no report is read.
  std::shared_ptr<const Catalog> catalog;
};

/// A request about the findings that pass a filter.
struct FilteredRequest : Request {
  Filter filter;
  bool uses_merge_base = true;  ///< If this is false, `Filter::new_since` compares with that very revision.
  /// The directory for the hand-off files, such as fix-plan.json. If this is empty, `plan` and `fix` write them beside
  /// each team review among the reports, and `list` writes none.
  std::string results_directory;
};

struct FixRequest : FilteredRequest {
  /// The rule that decides the findings for which there is no answer.
  enum class Selecting : std::uint8_t {
    none,  ///< If there are no answers either, `policy_file` or a report can still turn this into `by_policy`.
    all,
    by_policy,
  };
  /// What the user is asked once the answers and the rule have been applied. Nothing is asked if `Selecting::none` was
  /// turned into `by_policy`.
  enum class Asking : std::uint8_t {
    nothing,
    each_finding,      ///< `Host::choose` decides the undecided findings, and those skipped for their safety.
    confirm_all,       ///< `Host::confirm` accepts, widens or cancels the selection.
    return_questions,  ///< Nothing is fixed, and `FixResult::questions` has the undecided findings.
  };

  /// Limits what is selected and summarized. The hand-off files still cover every finding that passes the filter.
  std::optional<FindingScope> scope;
  /// The findings that uncommitted work had before a coding agent's turn began are skipped.
  bool spares_earlier_work = false;

  std::vector<Answer> answers;
  std::string selections_file;  ///< A file with more answers, which are applied before `answers`.
  Selecting selecting = Selecting::none;
  std::string policy_file;  ///< A policy to use instead of the one in force. The file is protected from fixes.
  std::vector<Safety> allow;
  std::optional<std::size_t> limit;
  Asking asking = Asking::nothing;

  Purpose purpose = Purpose::land;
  std::optional<CommitStrategy> strategy;
  bool always_commits = false;  ///< Commits are made even if the config or the policy has the strategy `none`.
  Hunks hunks = Hunks::all;
  int retries = 2;
  std::optional<std::size_t> max_calls;
  bool until_clean = false;
  std::string proposal_file;
  std::optional<Severity> fail_on;  ///< If this is set, the gate judges the findings that are left.

  bool has_answers() const { return !answers.empty() || !selections_file.empty(); }
};

/// The working tree is judged, or the index if the overrides say `staged`.
struct VerifyRequest : Request {
  std::string since;        ///< The base is where HEAD forked from this revision. If it is empty, the base is HEAD.
  std::string base_commit;  ///< If this is set, it is the base.
  bool runs_checks = true;
  bool heeds_personal_dismissals = true;
  /// Whether fixwright.local.toml has changed since the base. If this is not set, the file's time decides.
  std::optional<bool> has_local_config_changed;
};

/// The staged change is committed, unless `all_tracked` or `files` is set.
struct OwnFixRequest : Request {
  Strings ids;  ///< The findings that the change must fix. Others that it fixes are named in the commit too.
  std::string message;
  bool all_tracked = false;  ///< The changes to all tracked files are committed.
  Strings files;             ///< The changes to these working files are committed. They count from `load.directory`.
};

struct FixResult {
  std::shared_ptr<const FindingsSnapshot> snapshot;  ///< The findings as they were before the last round.
  FindingIndexes findings;                           ///< The findings that passed the filter.
  std::optional<Summary> summary;  ///< Empty if the user cancelled, or if the questions were returned.
  FindingIndexes questions;        ///< Set for `Asking::return_questions`, with the most severe findings first.
  Patch preview;
  std::string evaluator_signal;  ///< The exact words that an evaluator waits for. Empty if none is waiting.
  bool by_policy = false;
  bool from_sources = false;
  bool until_clean = false;
  /// Why the hand-off files or the proposal could not be written. The summary is valid all the same.
  std::optional<Error> handoff_error;
  std::optional<GateResult> gate;  ///< Set if the request had a severity to fail on.
  /// Whether the fixes have taken back all that was staged, so that a commit would now be empty. A merge never is.
  bool has_emptied_index = false;
  /// Why some sources could not run in the last round. If there is a gate, the gate has this error instead.
  std::optional<Error> scan_error;
};

struct ListResult {
  std::shared_ptr<const FindingsSnapshot> snapshot;
  FindingIndexes findings;         ///< The findings that passed the filter.
  std::optional<GateResult> gate;  ///< Set if the request had a severity to fail on.
  /// Whether the gate judged stored scans, which know nothing of the changes made since.
  bool gate_used_stored_scans = false;
  /// Why some sources could not run. If there is a gate, the gate has this error instead.
  std::optional<Error> scan_error;
};

struct ShowResult {
  std::shared_ptr<const FindingsSnapshot> snapshot;
  FindingIndex finding = 0;
};

struct PlanResult {
  std::shared_ptr<const FindingsSnapshot> snapshot;
  std::shared_ptr<const Plan> plan;  ///< The plan for the findings that passed the filter.
  std::size_t planned_findings = 0;
  bool is_quick_path = false;
};

struct DismissResult {
  std::shared_ptr<const FindingsSnapshot> snapshot;  ///< The findings with their new statuses.
  std::string file_to_commit;                        ///< Set after a dismissal for the team.
};

}  // namespace fixwright
