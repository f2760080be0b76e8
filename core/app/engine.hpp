#pragma once

#include <memory>
#include <mutex>
#include <optional>
#include <stop_token>

#include "core/app/agent_turns.hpp"
#include "core/app/requests.hpp"
#include "core/app/selection_run.hpp"
#include "core/app/watch/deferred_write_store.hpp"
#include "core/app/watch/findings_watch.hpp"
#include "core/app/watch/source_watch.hpp"
#include "core/model/logged_fix.hpp"
#include "core/pull_requests/replies.hpp"
#include "core/setup/connect/agent_settings.hpp"

namespace fixwright {

class EngineCall;
struct ScanOptions;

/// Everything that a front end can do in one work tree. A front end parses its input into a request, calls the engine
/// with its `Host`, and renders the result:
///
///     Engine engine(directory);
///     FixRequest request{.selecting = FixRequest::Selecting::all};
///     request.load.directory = directory;
///     const auto result = engine.fix(request, host, stop);
///     print(summary_json(*result.summary, render_hint));
///
/// Each method that takes a `Request` reads the config and the repository again. Methods throw `Error` for bad input or
/// a refusal.
///
/// Several threads may call an engine at once, each with its own host. Calls run in parallel, except for these:
/// - `fix`, `commit`, `undo`, `doctor` and a `preview` that runs a command take the write lock. They wait for each
///   other, also across processes, and the stop token ends the wait. A dry run takes no lock, and `fix` takes it only
///   after `Host::choose` or `Host::confirm` has returned.
/// - Scans of one source wait for each other, but that of `scan_watched_source` is stopped to make way for another.
/// - Calls of `watch` wait for each other. So do calls of `init`, and calls of `save_preview`.
class Engine {
public:
  /// `directory` may be anywhere in the work tree, but `watch` needs it to be the repository root.
  explicit Engine(const std::string& directory)
      : directory_(directory), findings_watch_(directory), deferred_writes_(directory, findings_watch_) {}

  /// Returns the root of the work tree that holds `directory`, or `directory` itself outside a repository.
  static std::string root_of(const std::string& directory);

  /// Returns whether this process is a hook of a commit that another fixwright is making. A request about staged files
  /// must not be made then, because it would change or refuse a fix that has been chosen and checked.
  static bool runs_inside_own_commit();

  // Reading findings.

  std::shared_ptr<const FindingsSnapshot> load(const Request& request, Host& host, const std::stop_token& stop);
  /// Loads and filters the findings. With `fail_on` it also judges the gate, and throws if a source has never run.
  ListResult list(const FilteredRequest& request, std::optional<Severity> fail_on, Host& host,
                  const std::stop_token& stop);
  /// Returns the plan for the findings that pass the filter, and writes fix-plan.json.
  PlanResult plan(const FilteredRequest& request, Host& host, const std::stop_token& stop);
  /// Runs all sources at once, and stores each report as soon as its source has ended.
  void scan(const Request& request, Host& host, const std::stop_token& stop);
  /// Returns the fixes in the history of HEAD, from the trailers of its commits. There are none outside a repository.
  FixLog fix_log() const;
  /// Stores which text a report was made from: a revision, or "worktree".
  void set_report_base(const Request& request, const ReportInfo& report, const std::string& base, Host& host);

  // Keeping findings up to date, for a front end that stays running.

  /// Returns the current findings, and reads again only what has changed since the last call. It does not throw.
  std::shared_ptr<const WatchResult> watch(const LoadRequest& request, Refresh refresh) {
    return findings_watch_.update(request, refresh);
  }
  /// Returns the names of the sources with `watch = true` whose files have changed. `latest` is the latest result of
  /// `watch`. The `saved` files count as changed, and stop a running scan that covers them.
  Strings due_sources(const FindingsSnapshot& latest, const Strings& saved);
  /// Runs one of the `due_sources` on its changed files.
  SourceWatch::Result scan_watched_source(const FindingsSnapshot& latest, const std::string& name, Host& host,
                                          const std::stop_token& stop);
  /// Returns the ids of the snapshot's findings that are not new since HEAD forked from `revision`.
  static std::set<std::string> findings_older_than(const FindingsSnapshot& snapshot, const std::string& revision,
                                                   Host& host, const std::stop_token& stop);

  // Fixing.

  /// Scans, selects, checks and commits as the request says, and writes the hand-off files. A finding that only
  /// uncommitted work has is fixed in place.
  FixResult fix(const FixRequest& request, Host& host, const std::stop_token& stop);
  /// Returns what the choices would do to the working text now, formatters included. A single prose-only choice runs
  /// its fixer and the checks, and a later `fix` reuses that change without calling the fixer again.
  RunResult preview(const Request& request, const FindingsSnapshot& snapshot, std::vector<Choice> choices, Host& host,
                    const std::stop_token& stop);
  /// Returns the diff or the refusal for an option with edits. It reads nothing again, so it is quick enough to call
  /// for every option. Call it only from within `Host::choose`.
  static Outcome preview_option(const FindingQuestions& questions, FindingIndex finding, const Option& option,
                                Host& host);
  /// Reverts the fixes of these findings, or with no ids those of the last run. A committed fix gets a new commit.
  Summary undo(const Request& request, const Strings& ids, Purpose purpose, Host& host, const std::stop_token& stop);
  /// Hides the findings. Without a `reason` it shows them again.
  static DismissResult dismiss(const FindingsSnapshot& snapshot, const FindingIndexes& findings,
                               const std::optional<std::string>& reason, Audience audience, Host& host);

  // Changes that the user or an agent has made.

  /// Returns what the changes since a base bring and what they fix. The commands come from the base's fixwright.toml.
  VerifyResult verify(const VerifyRequest& request, Host& host, const std::stop_token& stop) const;
  /// Proves, checks and commits a change as the fix of its findings. A refused change stays where it is.
  Summary commit(const OwnFixRequest& request, Host& host, const std::stop_token& stop) const;
  /// Finds a finding by its id. One that uncommitted changes have removed is given as HEAD has it. Unless the request
  /// scans, no source runs, and such a finding has no options.
  ShowResult show(const Request& request, const std::string& id, Host& host, const std::stop_token& stop);
  /// Returns the finding that `show` finds in full, as JSON.
  std::string show_json(const Request& request, const std::string& id, Host& host, const std::stop_token& stop,
                        HintRenderer render_hint);

  // Pull requests.

  /// Fetches the unresolved review threads from the forge.
  std::shared_ptr<const PullRequest> fetch_pull_request(const Request& request, int number, Host& host,
                                                        const std::stop_token& stop) const;
  /// Answers and resolves the threads of the request's pull request whose fixes are pushed. No other method writes to a
  /// forge.
  Replies reply(const Request& request, bool dry_run, Host& host, const std::stop_token& stop);

  // Setting up.

  /// Writes fixwright.toml and returns notes on what it sets up. If the file exists, this adds the coding agent `agent`
  /// to it and returns nothing.
  std::optional<Strings> init(const Request& request, const std::string& agent, Host& host,
                              const std::stop_token& stop);
  /// Writes fixwright.toml if there is none, and then scans. Throws if the config has no source, and then the next call
  /// writes the file anew unless it has been edited.
  void init_and_scan(const Request& request, Host& host, const std::stop_token& stop);
  /// Tests the set-up. Each diagnosis also goes to `Host::diagnosed` as soon as it is known. With `quick`, the
  /// programs are only looked for.
  std::vector<Diagnosis> doctor(const Request& request, bool quick, Host& host, const std::stop_token& stop);

  // Coding agents that work in the repository.

  /// Adds the hook and the MCP server to the project files of a coding agent.
  ConnectResult connect(const std::string& agent, Host& host);
  /// Returns whether this process was started by a fixer of another fixwright, which judges that fixer's work itself.
  static bool runs_inside_fixer();
  /// Records the work tree as the base of the session's next turn, unless the agent has just been sent back.
  void begin_turn(const std::string& session_id, Host& host);
  /// Judges the work tree against the session's base, or else HEAD, and counts how often the agent is sent back.
  TurnVerdict end_turn(const TurnRequest& request, Host& host, const std::stop_token& stop);

  // The user's stored consent to a repository's commands. `root` is a result of `root_of`.

  /// Returns every command that the repository supplies and that needs consent.
  Strings commands(const Request& request, Host& host) const;
  /// Returns whether the user has allowed exactly these commands.
  static bool is_trusted(const std::string& root, const Strings& commands);
  static void trust(const std::string& root, const Strings& commands);
  static void revoke_trust(const std::string& root);

  // Support for editors.

  /// Asks the sources that take `{files}` whether HEAD has these findings, where that is in doubt. The answers are
  /// cached, so that `FindingsSnapshot::are_in_place` knows them and a later `fix` does not wait for them.
  static void scan_head(const FindingsSnapshot& snapshot, FindingIndexes findings, Host& host,
                        const std::stop_token& stop);
  static Patch changes_in(const FindingsSnapshot& snapshot, const ObjectId& commit);
  /// Returns each commit as its short hash and subject, newest first.
  static Strings recent_commits(const FindingsSnapshot& snapshot, int count);
  /// Saves a diff for a client that can only open files, and deletes the diff saved before. Returns the file's path, or
  /// an empty string if the state directory is read-only.
  std::string save_preview(const std::string& diff);
  DeferredWriteStore& deferred_writes() { return deferred_writes_; }

private:
  std::shared_ptr<const FindingsSnapshot> scan_and_load(const EngineCall& call, const Request& request,
                                                        const ScanOptions& options);

  std::string directory_;
  FindingsWatch findings_watch_;
  DeferredWriteStore deferred_writes_;
  PreviewCache previews_;
  ScanTurns scan_turns_;
  SourceWatch source_watch_{scan_turns_};
  std::mutex config_mutex_;
  std::mutex preview_file_mutex_;
};

}  // namespace fixwright
