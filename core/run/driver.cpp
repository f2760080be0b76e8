#include "core/run/driver.hpp"

#include <algorithm>

#include "core/base/clock.hpp"
#include "core/base/distinct_paths.hpp"
#include "core/base/error.hpp"
#include "core/base/unicode.hpp"
#include "core/run/checks/batch_bisector.hpp"
#include "core/run/preparer.hpp"
#include "core/run/stack/accounting.hpp"
#include "core/text/abridged_diff.hpp"

namespace fixwright {
namespace {

Strings paths_of(const Schedule& schedule) {
  DistinctPaths distinct;
  Strings undone;
  for (const auto& task : schedule.tasks) {
    for (const auto& target : task.targets) distinct.add(target.finding->files);
    if (task.undo() != nullptr)
      std::ranges::transform(task.undo()->entry->parts, std::back_inserter(undone), &StoredFix::path);
  }
  distinct.add(undone);
  return distinct.paths();
}

/// A proposal is a patch in our own format: UTF-8 text, in which a newline stands for the file's own line ending.
void warn_of_lossy_proposal(const Patch& patch, Strings& warnings) {
  for (const auto& [path, file] : patch) {
    const auto before = file.before.value_or(Text());
    const auto after = file.after.value_or(Text());
    const bool edited = file.before && file.after;
    if (is_utf8(before.view()) && is_utf8(after.view()) &&
        (!edited || (before != after && uses_crlf(before.view()) == uses_crlf(after.view()))))
      continue;
    warnings.push_back(fmt::format(
        "a saved patch cannot hold this change to {} whole: it is one of mode alone or of line ends, or not UTF-8",
        path));
  }
}

/// Owns all that changes in a run. It stacks a candidate for each unit, runs batch checks on the stack, and publishes
/// it. When a batch check or the user gets in the way, it drops candidates and prepares their units again.
class Driver {
public:
  Driver(const Schedule& schedule, const RunOptions& options, const RunSetting& setting)
      : schedule_(schedule), options_(options), setting_(setting) {}

  RunResult run() {
    stack_.state().expect(paths_);
    if (landing_ && options_.committing) halt_ = get_ready_to_commit();
    const auto guarded = [&](void (Driver::*action)()) {
      try {
        (this->*action)();
      } catch (const Error& error) {
        halt_ = Refusal{Code::commit_failed, error.what(), error.next()};
      }
    };
    const auto can_go_on = [&] {
      return next_unit_ < schedule_.units.size() && !halt_ && !setting_.stop.stop_requested();
    };
    do {
      while (can_go_on()) guarded(&Driver::advance);
      guarded(&Driver::settle);
    } while (can_go_on());

    const auto unfinished = halt_ && !setting_.stop.stop_requested() ? *halt_ : Refusal{Code::cancelled, "cancelled"};
    result_.summary.outcomes = outcomes_of(schedule_, stack_.take_settled(), unfinished);
    result_.summary.fixer_calls = calls_.count();
    return std::move(result_);
  }

private:
  std::optional<Refusal> get_ready_to_commit() {
    constexpr std::size_t commits_worth_a_pack = 16;
    auto identity = require_committable(stack_.state());
    const auto hooks = PublishingHooks::allow(workspace_.repository(), setting_.consent);
    if (!hooks) return hooks.refusal();
    hooks_ = *hooks;
    const bool in_bulk = schedule_.units.size() >= commits_worth_a_pack && !publishes_each_commit_;
    auto committer = Committer::open(stack_.state(), paths_, std::move(identity), in_bulk, checkouts_, setting_.stop);
    if (!committer) return committer.refusal();
    committer_ = std::move(*committer);
    return std::nullopt;
  }

  void show(std::string activity) const {
    setting_.host.show({done_, schedule_.tasks.size(), std::move(activity), !has_batch_checks_,
                        options_.committing && schedule_.units.size() == schedule_.tasks.size(), could_use_jobs_});
  }

  void advance() {
    const auto& unit = schedule_.units[next_unit_];
    // These run all checks themselves, which tells something only on top of fixes that have passed.
    const bool fully_checked = !has_batch_checks_ || suspect_unit_ == next_unit_ || is_checked_alone(unit);
    if (fully_checked && has_batch_checks_ && stack_.size() > 0) return settle();

    auto candidate =
        preparer_.prepare(unit, fully_checked ? std::nullopt : std::optional(CheckMode::each), known_failures_);
    candidate.unit = next_unit_;
    candidate.awaits_batch_checks = !fully_checked;
    if (!candidate.leaves_work) done_ += schedule_.units[next_unit_++].size();
    show({});
    if (!landing_ && candidate.has_fixes()) candidate = with_preview_diff(std::move(candidate));

    const bool has_fixes = candidate.has_fixes();
    stack_.push(std::move(candidate));
    if (!has_fixes && stack_.size() == 1) return stack_.settle_first();
    if (!has_fixes) stack_.fold(stack_.size() - 2, 2);
    if (has_fixes) fully_checked ? stack_.fold_like_sizes() : stack_.release_texts();
    if (has_fixes && landing_ && is_due()) settle();
  }

  /// With its diff. A proposal stands alone on HEAD, and a preview builds on those before it.
  Candidate with_preview_diff(Candidate candidate) {
    auto& first = *std::ranges::find_if(candidate.task_results, &TaskResult::is_taken);
    // Each diff holds the whole of a line, so many fixes in a very long one would take memory without bound.
    constexpr std::size_t max_whole_diffs = 4U << 20U;
    const bool abridged = options_.purpose == Purpose::preview && diff_bytes_ > max_whole_diffs;
    first.diff = abridged ? abridged_diff(candidate.change.head) : unified_diff(candidate.change.head);
    diff_bytes_ += first.diff.size();
    if (options_.purpose == Purpose::preview) return candidate;
    warn_of_lossy_proposal(candidate.change.head, first.warnings);
    show_as_preview(candidate.change);
    return std::move(candidate).refused(
        std::make_shared<Refusal>(Refusal{Code::proposed, "it is saved as a proposal"}));
  }

  void show_as_preview(const Changeset& change) {
    result_.preview = change.working;
    result_.preview.insert(change.head.begin(), change.head.end());
  }

  bool is_due() const {
    // After a failure, the commits behind the culprit are made again. That bounds a batch where commits are slow.
    constexpr std::size_t batch_size = 1024;
    constexpr std::size_t slow_batch_size = 64;
    const bool slow = committer_ && committer_->is_slow();
    if (stack_.candidates().back().awaits_batch_checks) return stack_.size() >= (slow ? slow_batch_size : batch_size);
    return has_batch_checks_ || publishes_each_commit_ || steady_seconds() - published_at_ > (slow ? 1 : 5);
  }

  /// Leaves only the candidates below the first that fails a batch check. Tells whether those have passed.
  bool drop_failing() {
    auto batch = batch_bisector_.rule(!halt_);
    for (const auto* task : batch.cleared) known_failures_.erase(task);
    if (auto& refusal = batch.refusal) {
      const bool one_culprit = has_one_culprit(*refusal);
      if (one_culprit) stack_.take_from(batch.kept + 1);
      const auto dropped = stack_.take_from(batch.kept);
      go_back_to(dropped.unit);
      const auto fixes = dropped.taken();
      if (one_culprit && fixes.size() > 1) {
        suspect_unit_ = dropped.unit;
      } else {
        const auto shared = preparer_.logged(*fixes[0]->task, std::move(*refusal));
        for (const auto* fix : fixes) known_failures_[fix->task] = shared;
      }
    }
    stack_.record(batch.shown);
    return !batch.is_presumed;
  }

  /// Checks and publishes all candidates, or as many as pass.
  void settle() {
    if (stack_.size() == 0) return;
    if (!landing_) {
      stack_.fold(0, stack_.size());
      show_as_preview(stack_.candidates()[0].change);
      return stack_.settle_first();
    }
    try {
      if (stack_.candidates()[0].awaits_batch_checks && !drop_failing()) return;
      if (!has_post_commit_ && stack_.size() > 1) stack_.fold(0, stack_.size());
      while (stack_.size() > 0) publish_first();
    } catch (const Error&) {
      stack_.take_from(0);
      throw;
    }
    published_at_ = steady_seconds();
  }

  void publish_first() {
    constexpr int max_times_outdated = 5;
    const auto state = stack_.state();
    const auto& candidate = stack_.candidates()[0];
    auto records = records_of(candidate, state, options_.name);
    if (committer_) committer_->store(state, candidate.change);
    const auto publication =
        publish({*setting_.lock, hooks_, setting_.host, setting_.stop}, state, candidate.change, std::move(records));
    if (publication.result == Publication::Result::landed) {
      times_outdated_ = 0;
      std::ranges::copy(candidate.change.commits, std::back_inserter(result_.summary.commits));
      stack_.settle_first(publication.next);
      if (has_post_commit_) hooks_->run_post_commit(setting_.stop.stop_requested() ? std::stop_token() : setting_.stop);
      return;
    }
    // What was held against a task was found in a tree that will not come about.
    go_back_to(candidate.unit);
    known_failures_.clear();
    stack_.start_over();
    if (publication.refusal || ++times_outdated_ > max_times_outdated) {
      halt_ = publication.refusal.value_or(
          Refusal{Code::commit_failed, "the branch or the files kept changing during the run. Try again"});
    } else if (stack_.state().head().branch != state.head().branch) {
      halt_ = Refusal{Code::commit_failed, "another branch was checked out during the run"};
    }
  }

  /// With the run's stand-in for the checks, if it has one.
  Workers::Answer or_stand_in(Workers::Answer answer) const {
    if (!options_.verify || !answer) return answer;
    return [&verify = options_.verify, answer = std::move(answer)](const Query& query, const std::stop_token& stop) {
      const auto* check = std::get_if<const Check*>(&query.to);
      return check != nullptr ? verify(**check, query.files, query.tree) : answer(query, stop);
    };
  }

  void go_back_to(std::size_t unit) {
    while (next_unit_ > unit) done_ -= schedule_.units[--next_unit_].size();
  }

  const Schedule& schedule_;
  const RunOptions& options_;
  const RunSetting& setting_;
  const Workspace& workspace_ = setting_.state.workspace();
  const Strings paths_ = paths_of(schedule_);
  const bool landing_ = options_.purpose == Purpose::land;
  const bool has_batch_checks_ = landing_ && workspace_.config.has_batch_checks();
  const bool has_post_commit_ = landing_ && options_.committing && workspace_.repository().has_hook("post-commit");
  /// Otherwise commits gather for a moment, since publishing costs more than making one.
  const bool publishes_each_commit_ =
      has_post_commit_ || (!workspace_.config.checks.empty() && !has_batch_checks_) ||
      std::ranges::any_of(schedule_.tasks, [](const Task& task) { return task.fixer() != nullptr; });
  const bool could_use_jobs_ = workspace_.config.jobs == 1 && options_.purpose != Purpose::preview &&
                               std::ranges::count(workspace_.config.checks, CheckMode::each, &Check::mode) > 0;

  Stack stack_{setting_.state, schedule_.findings, setting_.host, options_.committing};
  Checkouts checkouts_{workspace_, setting_.consent, setting_.stop};
  Workers workers_{workspace_.config.jobs, or_stand_in(checkouts_.answerer()),
                   [this](std::size_t number) { return or_stand_in(checkouts_.answerer_for(number)); }, setting_.stop};
  Lookahead lookahead_{schedule_, stack_, workers_, landing_};
  Checker checker_{workspace_.config.checks, [this](const Check& check, const Strings& files, const Snapshot& tree) {
                     return workers_.answer({&check, files, tree});
                   }};
  const ShowActivity show_ = [this](const std::string& activity) { show(activity); };
  FixerCalls calls_{schedule_, options_, stack_, checkouts_, setting_.host, show_};
  FixProvider provider_{schedule_, options_, stack_, calls_};
  Prover prover_{schedule_, stack_,
                 [this](const Source& source, const Strings& files, const Snapshot& tree) {
                   return workers_.answer({&source, files, tree});
                 },
                 show_};
  BatchBisector batch_bisector_{stack_, checker_, workers_, show_};
  std::optional<PublishingHooks> hooks_;
  std::optional<Committer> committer_;
  Preparer preparer_{{schedule_, options_.purpose, stack_, provider_, calls_, checkouts_, prover_, checker_, lookahead_,
                      committer_, setting_.host, show_, setting_.stop}};

  std::size_t next_unit_ = 0;
  std::size_t done_ = 0;

  KnownFailures known_failures_;
  /// A unit that failed a batch check as a whole. Its tasks are told apart with all checks.
  std::optional<std::size_t> suspect_unit_;
  std::optional<Refusal> halt_;
  int times_outdated_ = 0;
  std::size_t diff_bytes_ = 0;
  double published_at_ = steady_seconds();
  RunResult result_;
};

}  // namespace

std::string new_run_name() {
  return fmt::format("{:x}", now_ns());
}

RunResult run(const Schedule& schedule, const RunOptions& options, const RunSetting& setting) {
  auto result = schedule.tasks.empty() ? RunResult() : Driver(schedule, options, setting).run();
  result.summary.dry_run = options.purpose == Purpose::preview;
  return result;
}

}  // namespace fixwright
