#include "core/run/driver.hpp"

#include <algorithm>

#include "core/base/clock.hpp"
#include "core/base/error.hpp"
#include "core/base/unicode.hpp"
#include "core/run/checks/batch_bisector.hpp"
#include "core/run/prepare/preparer.hpp"
#include "core/run/stack/ledger_records.hpp"
#include "core/run/stack/outcomes.hpp"

namespace fixwright {
namespace {

/// Returns each file that the schedule's fixes and undos are known to touch.
Strings paths_of(const Schedule& schedule) {
  DistinctPaths distinct;
  Strings undone;
  for (const auto& task : schedule.tasks) {
    for (const auto& target : task.targets) distinct.add(target.finding->files());
    if (const auto* undo = task.undo()) {
      for (const auto& file_fix : undo->entry->parts) undone.push_back(file_fix.path);
    }
  }
  distinct.add(undone);
  return distinct.paths();
}

/// A proposal is saved as a patch in our own format, which is UTF-8 text in which a newline stands for the file's own
/// line ending. That format cannot hold every change.
bool fits_in_a_proposal(const FileChange& file) {
  const auto before = file.before.value_or(Text());
  const auto after = file.after.value_or(Text());
  if (!is_utf8(before.view()) || !is_utf8(after.view())) return false;
  if (!file.before || !file.after) return true;
  return before != after && uses_crlf(before.view()) == uses_crlf(after.view());
}

/// Owns everything that changes during a run.
///
/// The driver has the `Preparer` make a candidate of each unit, and pushes it onto the `Stack`. From time to time it
/// runs the batch checks on the stack and publishes it. With the units A, B and C, of which B fails a batch check:
///
///     prepare A, B, C    the stack is [A, B, C]
///     batch check        bisection finds B, so B and C are dropped and B's failure is recorded
///     publish            A lands
///     prepare B, C       B is refused with its recorded failure, and C is prepared again on top of A
///
/// If the user commits or edits a fixed file in the meantime, the whole stack is dropped and prepared again.
class Driver {
public:
  Driver(const Schedule& schedule, const RunOptions& options, const RunEnvironment& environment)
      : schedule_(schedule), options_(options), environment_(environment) {}

  RunResult run() {
    stack_.state().prefetch_attributes(paths_);
    if (makes_commits_) halt_ = get_ready_to_commit();
    // The last flush may drop candidates, whose units then have to be prepared again.
    do {
      while (has_work()) halt_on_error(&Driver::prepare_next_unit);
      halt_on_error(&Driver::flush);
    } while (has_work());

    const bool has_halted = halt_ && !environment_.stop.stop_requested();
    const auto unfinished = has_halted ? *halt_ : Refusal{Code::cancelled, "cancelled"};
    result_.summary.outcomes = outcomes_of(schedule_, stack_.take_final_results(), unfinished);
    result_.summary.fixer_calls = calls_.count();
    return std::move(result_);
  }

private:
  bool has_work() const { return next_unit_ < schedule_.units.size() && !halt_ && !environment_.stop.stop_requested(); }

  /// Fixes may have landed by now, so an error ends the run with a summary and does not reach the caller.
  void halt_on_error(void (Driver::*action)()) {
    try {
      (this->*action)();
    } catch (const Error& error) {
      halt_ = Refusal{Code::commit_failed, error.what(), error.next()};
    }
  }

  std::optional<Refusal> get_ready_to_commit() {
    constexpr std::size_t commits_worth_a_pack = 16;
    auto identity = require_committable(stack_.state());
    const auto hooks = PublishingHooks::allow(workspace_.repository(), environment_.consent);
    if (!hooks) return hooks.refusal();
    hooks_ = *hooks;
    const bool in_bulk = schedule_.units.size() >= commits_worth_a_pack && !publishes_each_unit_;
    auto committer = Committer::open(stack_.state(), paths_, std::move(identity), in_bulk, options_.skips_hooks,
                                     checkouts_, environment_.stop);
    if (!committer) return committer.refusal();
    committer_ = std::move(*committer);
    return std::nullopt;
  }

  void show_progress(std::string activity) const {
    const bool commits_each_fix =
        options_.destination == Destination::commit && schedule_.units.size() == schedule_.tasks.size();
    environment_.host.show({tasks_done_, schedule_.tasks.size(), std::move(activity), !has_batch_checks_,
                            commits_each_fix, could_use_jobs_});
  }

  void prepare_next_unit() {
    const auto& unit = preparer_.tasks_for(&schedule_.units[next_unit_]);
    const bool runs_all_checks = !has_batch_checks_ || suspect_unit_ == next_unit_ || is_checked_alone(unit);
    if (runs_all_checks && has_batch_checks_ && stack_.size() > 0) {
      // A batch check can blame this unit only if the candidates below it have passed that check.
      flush();
      return;
    }

    const auto mode = runs_all_checks ? std::nullopt : std::optional(CheckMode::each);
    auto candidate = preparer_.prepare(unit, mode, known_failures_);
    candidate.unit = next_unit_;
    candidate.awaits_batch_checks = !runs_all_checks;
    if (!candidate.needs_another_try) {
      tasks_done_ += schedule_.units[next_unit_].size();
      ++next_unit_;
    }
    show_progress({});
    if (!lands_ && candidate.has_fixes()) candidate = with_preview_diff(std::move(candidate));
    push(std::move(candidate));
  }

  void push(Candidate candidate) {
    const bool has_fixes = candidate.has_fixes();
    const bool awaits_batch_checks = candidate.awaits_batch_checks;
    stack_.push(std::move(candidate));
    if (!has_fixes) {
      // Its refusals hold only if the candidates below it land, so it is final only if there are none.
      if (stack_.size() == 1) {
        stack_.finish_first();
      } else {
        stack_.merge(stack_.size() - 2, 2);
      }
      return;
    }
    // Bisection needs the candidates of a batch apart.
    if (!awaits_batch_checks) stack_.merge_similar_sizes();
    if (lands_ && should_flush()) flush();
  }

  /// In a preview each fix builds on the earlier ones. A proposal stands alone, so its candidate is refused.
  Candidate with_preview_diff(Candidate candidate) {
    auto& first = candidate.first_fix();
    first.diff = unified_diff(candidate.change.base);
    if (options_.purpose == Purpose::preview) {
      limit_preview_size(first);
      return candidate;
    }
    for (const auto& [path, file] : candidate.change.base) {
      if (fits_in_a_proposal(file)) continue;
      first.warnings.push_back(
          fmt::format("the saved patch cannot hold all of the change to {}, which changes only the file mode, changes "
                      "line endings, or is not UTF-8. Make this fix directly",
                      path));
    }
    set_preview(candidate.change);
    return std::move(candidate).refused(
        std::make_shared<Refusal>(Refusal{Code::proposed, "it is saved as a proposal"}));
  }

  /// A diff holds whole lines, so thousands of fixes on one very long line would take gigabytes.
  void limit_preview_size(TaskResult& fix) {
    constexpr std::size_t large_diff = 16U << 10U;
    constexpr std::size_t budget = 4U << 20U;
    if (fix.diff.size() < large_diff) return;
    large_diff_bytes_ += fix.diff.size();
    if (large_diff_bytes_ <= budget) return;
    std::string().swap(fix.diff);
    fix.warnings.emplace_back("its diff is not shown, because the long diffs above have filled 4 MiB");
  }

  void set_preview(const Changeset& change) {
    result_.preview = change.working;
    result_.preview.insert(change.base.begin(), change.base.end());
  }

  bool should_flush() const {
    const bool commits_are_slow = committer_ && committer_->is_slow();
    if (stack_.candidates().back().awaits_batch_checks) {
      // After a failure, the later commits of the batch are made again. So a batch is smaller where commits are slow.
      const std::size_t max_candidates = commits_are_slow ? 64 : 1024;
      constexpr std::size_t max_bytes = 48U << 20U;
      // The user has not asked for batches if only sources judge them. So the work is published often, but seldom
      // enough that the scans take a small share of the time.
      const bool is_due = !workspace_.config.has_batch_checks() &&
                          steady_seconds() - published_at_ > std::max(5.0, 10 * seconds_for_last_batch_);
      return is_due || stack_.size() >= max_candidates || stack_.superseded_bytes() > max_bytes;
    }
    const double max_seconds = commits_are_slow ? 1 : 5;
    return has_batch_checks_ || publishes_each_unit_ || steady_seconds() - published_at_ > max_seconds;
  }

  /// Runs the batch checks, and drops the first candidate that fails them together with those above it.
  /// Returns whether the candidates that remain are known to pass.
  bool run_batch_checks() {
    const double started = steady_seconds();
    auto batch = batch_bisector_.check_stack(!halt_);
    seconds_for_last_batch_ = steady_seconds() - started;
    for (const auto* task : batch.cleared) known_failures_.erase(task);
    if (batch.refusal) drop_from(batch.kept, std::move(*batch.refusal));
    stack_.record(batch.statuses);
    return !batch.is_provisional;
  }

  void drop_from(std::size_t failing, Refusal refusal) {
    const bool one_candidate_fails = can_blame_one_fix(refusal);
    // The candidates above the failing one are dropped first, so that the failure is not recorded for them.
    if (one_candidate_fails) stack_.take_from(failing + 1);
    const auto dropped = stack_.take_from(failing);
    go_back_to(dropped.unit);
    const auto fixes = dropped.fixes();
    if (one_candidate_fails && fixes.size() > 1) {
      suspect_unit_ = dropped.unit;
      return;
    }
    const auto failure = with_log(workspace_.state, *fixes[0]->task, std::move(refusal));
    for (const auto* fix : fixes) known_failures_[fix->task] = failure;
  }

  /// Checks and publishes the stack, or as many of its candidates as pass.
  void flush() {
    if (stack_.size() == 0) return;
    if (!lands_) {
      stack_.merge(0, stack_.size());
      set_preview(stack_.candidates()[0].change);
      stack_.finish_first();
      return;
    }
    try {
      if (stack_.candidates()[0].awaits_batch_checks && !run_batch_checks()) return;
      // A post-commit hook must see each commit at the tip of the branch. Without one, all are published at once.
      if (!has_post_commit_hook_ && stack_.size() > 1) stack_.merge(0, stack_.size());
      while (stack_.size() > 0) publish_first();
    } catch (const Error&) {
      stack_.take_from(0);
      throw;
    }
    published_at_ = steady_seconds();
  }

  void publish_first() {
    const auto state = stack_.state();
    const auto& candidate = stack_.candidates()[0];
    auto records = ledger_records_of(candidate, stack_.base(), options_.name);
    if (committer_) committer_->store(state, candidate.change);
    const Publishing publishing{*environment_.lock, options_.base,    options_.destination, hooks_,
                                environment_.host,  environment_.stop};
    const auto publication = publish(publishing, state, candidate.change, std::move(records));
    if (publication.result != Publication::Result::landed) {
      start_over(candidate.unit, publication.refusal);
      return;
    }
    times_outdated_ = 0;
    std::ranges::copy(candidate.change.commits, std::back_inserter(result_.summary.commits));
    stack_.finish_first(publication.next);
    // Every published commit gets its hook, even after the user has asked to stop.
    if (has_post_commit_hook_)
      hooks_->run_post_commit(environment_.stop.stop_requested() ? std::stop_token() : environment_.stop);
  }

  /// Drops the whole stack after a publication has failed. Without a `refusal`, the repository has only changed.
  void start_over(std::size_t unit, const std::optional<Refusal>& refusal) {
    constexpr int max_times_outdated = 5;
    const auto branch = stack_.state().head().branch;
    go_back_to(unit);
    // The recorded failures came from candidates that are being discarded, so those tasks get another try.
    known_failures_.clear();
    stack_.start_over();
    ++times_outdated_;
    if (refusal) {
      halt_ = refusal;
    } else if (times_outdated_ > max_times_outdated) {
      halt_ = Refusal{Code::commit_failed, "the branch or the files kept changing during the run. Try again"};
    } else if (stack_.state().head().branch != branch) {
      halt_ = Refusal{Code::commit_failed,
                      "another branch was checked out during the run. Run it again on the branch that you want"};
    }
  }

  void go_back_to(std::size_t unit) {
    while (next_unit_ > unit) {
      --next_unit_;
      tasks_done_ -= schedule_.units[next_unit_].size();
    }
  }

  /// Returns `answer`, with checks going to `RunOptions::verify` if that is set.
  Workers::Answer with_injected_checks(Workers::Answer answer) const {
    if (!options_.verify || !answer) return answer;
    return [&verify = options_.verify, answer = std::move(answer)](const Query& query, const std::stop_token& stop) {
      const auto* check = std::get_if<const Check*>(&query.command);
      return check != nullptr ? verify(**check, query.files, query.tree) : answer(query, stop);
    };
  }

  const Schedule& schedule_;
  const RunOptions& options_;
  const RunEnvironment& environment_;
  const Workspace& workspace_ = environment_.state.workspace();
  const Strings paths_ = paths_of(schedule_);

  const bool lands_ = options_.purpose == Purpose::land;
  const bool makes_commits_ = lands_ && options_.destination == Destination::commit;
  const bool could_use_jobs_ = workspace_.config.jobs == 1 && options_.purpose != Purpose::preview &&
                               std::ranges::count(workspace_.config.checks, CheckMode::each, &Check::mode) > 0;

  const ShowActivity show_ = [this](const std::string& activity) { show_progress(activity); };
  Stack stack_{BaseTree(environment_.state, environment_.host, options_.base, options_.destination, paths_),
               schedule_.findings, schedule_.own_fix};
  Checkouts checkouts_{workspace_, environment_.consent, show_, environment_.stop};
  Workers workers_{workspace_.config.jobs, with_injected_checks(checkouts_.driver_answerer()),
                   [this](std::size_t number) { return with_injected_checks(checkouts_.worker_answerer(number)); },
                   environment_.stop};
  Lookahead lookahead_{schedule_, stack_, workers_, lands_};
  Rescans rescans_{workspace_.config, [this](const Source& source, const Strings& files, const Snapshot& tree) {
                     return workers_.answer({&source, files, tree});
                   }};
  SourceJudge source_judge_{schedule_, workspace_, options_.base, rescans_};
  Checker checker_{workspace_.config.checks, options_.base,
                   [this](const Check& check, const Strings& files, const Snapshot& tree) {
                     return workers_.answer({&check, files, tree});
                   },
                   &source_judge_};
  FixerCalls calls_{schedule_, options_, stack_, checkouts_, environment_.host, show_};
  FixProvider provider_{schedule_, options_, stack_, calls_};
  Prover prover_{schedule_, stack_, rescans_, show_};
  BatchBisector batch_bisector_{stack_, checker_, workers_, show_};
  std::optional<PublishingHooks> hooks_;
  std::optional<Committer> committer_;
  const RunContext context_{schedule_,  options_,          stack_,   provider_,        calls_,
                            checkouts_, prover_,           rescans_, checker_,         lookahead_,
                            committer_, environment_.host, show_,    environment_.stop};
  Preparer preparer_{context_};

  const bool has_batch_checks_ = lands_ && (workspace_.config.has_batch_checks() || source_judge_.judges_edits());
  const bool has_post_commit_hook_ = makes_commits_ && workspace_.repository().has_hook("post-commit");
  /// A slow unit is published at once. Quick units are published together, because publishing costs more than they do.
  const bool publishes_each_unit_ =
      has_post_commit_hook_ || (!workspace_.config.checks.empty() && !workspace_.config.has_batch_checks()) ||
      std::ranges::any_of(schedule_.tasks, [](const Task& task) { return task.fixer() != nullptr; });

  std::size_t next_unit_ = 0;
  std::size_t tasks_done_ = 0;
  KnownFailures known_failures_;
  /// A unit of several fixes that failed a batch check. It is prepared again with all checks, to find the bad fix.
  std::optional<std::size_t> suspect_unit_;
  /// Why the run has ended early. Every unfinished task gets this refusal.
  std::optional<Refusal> halt_;
  int times_outdated_ = 0;
  std::size_t large_diff_bytes_ = 0;
  double seconds_for_last_batch_ = 0;
  double published_at_ = steady_seconds();
  RunResult result_;
};

}  // namespace

std::string new_run_name() {
  return fmt::format("{:x}", now_ns());
}

RunResult run(const Schedule& schedule, const RunOptions& options, const RunEnvironment& environment) {
  auto result = schedule.tasks.empty() ? RunResult() : Driver(schedule, options, environment).run();
  for (auto& outcome : result.summary.outcomes) {
    outcome.base = options.base;
    outcome.destination = options.destination;
  }
  result.summary.dry_run = options.purpose == Purpose::preview;
  return result;
}

}  // namespace fixwright
