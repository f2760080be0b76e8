#pragma once

#include <memory>
#include <mutex>
#include <optional>
#include <stop_token>

#include "core/app/requests.hpp"
#include "core/app/source_watch.hpp"
#include "core/app/watch.hpp"
#include "core/pull_requests/replies.hpp"
#include "core/setup/doctor.hpp"

namespace fixwright {

/// All that a front end can ask for, in one work tree. Each request finds the config and the repository afresh.
/// Requests throw `Error` for bad input or a refusal. They take turns, but for `watch`, `follow_sources` and
/// `adopt_debts`, which may each be called beside the others.
class Engine {
public:
  /// `directory` is anywhere in the work tree; for `watch`, its top.
  explicit Engine(const std::string& directory) : directory_(directory), watch_(directory) {}

  /// The top of the work tree that holds `directory`, or else `directory` itself.
  static std::string root_of(const std::string& directory);

  std::shared_ptr<const FindingsSnapshot> load(const Request& request);
  std::shared_ptr<const WatchResult> watch(const LoadRequest& request, Refresh refresh) {
    return watch_.look(request, refresh);
  }

  /// The view's findings that pass the filter. Paths count from `directory` as well as from the top.
  static FindingIndexes filter(const FindingsSnapshot& view, const Filter& filter, const std::string& directory,
                               Host& host, const std::stop_token& stop);

  void scan(const Request& request, Host& host, const std::stop_token& stop);
  /// Runs the watched sources that are behind `view`, the latest one, or behind the `saved` files.
  SourceWatch::Round follow_sources(const FindingsSnapshot& view, Strings saved, Host& host,
                                    const std::stop_token& stop);
  FixResult fix(const FixRequest& request, Host& host, const std::stop_token& stop);
  /// What the choices would do to the working text. A lone worded one runs its fixer and the checks, and `fix` then
  /// takes that change without another call.
  RunResult preview(const Request& request, const FindingsSnapshot& view, std::vector<Choice> choices, Host& host,
                    const std::stop_token& stop);
  /// With no ids, the last run's fixes.
  Summary undo(const Request& request, const Strings& ids, Purpose purpose, Host& host, const std::stop_token& stop);
  /// Without a `reason`, shows them again. Gives the view after it.
  static std::shared_ptr<const FindingsSnapshot> dismiss(const FindingsSnapshot& view, const FindingIndexes& findings,
                                                         const std::optional<std::string>& reason, Audience audience);
  /// Stores which text a report saw: a revision, or "worktree".
  void name_base(const Request& request, const ReportInfo& report, const std::string& base);

  /// Asks the forge for the unresolved threads.
  std::shared_ptr<const PullRequest> fetch_pull_request(const Request& request, int number,
                                                        const std::stop_token& stop) const;
  /// Answers and resolves the threads of the request's pull request whose fixes are pushed. Nothing else writes to a
  /// forge.
  Replies reply(const Request& request, bool dry_run, Host& host, const std::stop_token& stop);

  /// Writes fixwright.toml, or adds a coding agent to the one that is there. Gives what it has set up, if it is new.
  std::optional<Strings> init(const Request& request, const std::string& agent);
  void doctor(const Request& request, const std::function<void(Diagnosis)>& tell, Host& host,
              const std::stop_token& stop);

  /// All that the repository supplies and that needs consent.
  Strings commands(const Request& request) const;

  static Patch changes_in(const FindingsSnapshot& view, const ObjectId& commit);
  /// Each as its short hash and subject, newest first.
  static Strings recent_commits(const FindingsSnapshot& view, int count);
  /// Stores a diff for a client that can only open files, and gives its path; empty if the state is read-only.
  std::string keep_preview(const std::string& diff);

  // Writes that the disk is owed. Paths are from the top.
  /// From now on an editor is running, and pays them itself.
  void attach_editor();
  /// Takes over those that no running editor answers for, and gives their paths.
  Strings adopt_debts();
  std::optional<FileChange> debt(const std::string& path) const;
  void pay_debt(const std::string& path);
  void cancel_debt(const std::string& path);
  void cancel_void_debts();

private:
  std::shared_ptr<const Workspace> open(const Request& request) const;

  RepoState quiet_state() const;

  std::string directory_;
  Watch watch_;
  SourceWatch source_watch_;
  std::mutex scanning_;
  Previews previews_;
  std::mutex attaching_;
  std::optional<FileLock> editor_lock_;
};

}  // namespace fixwright
