#include "core/app/selection_run.hpp"

#include <algorithm>
#include <ranges>
#include <unordered_set>

#include "core/base/error.hpp"
#include "core/locate/tool_quirks.hpp"
#include "core/run/commit/committer.hpp"
#include "core/run/schedule/undo.hpp"
#include "core/uncommitted/confirmation.hpp"
#include "core/uncommitted/origins.hpp"

namespace fixwright {
namespace {

/// Adds the preview of the fixes in place to that of the commits. Both start from the same working text.
void add_preview(Patch& preview, const Patch& in_place) {
  for (const auto& [path, file] : in_place) {
    const auto [entry, is_new] = preview.try_emplace(path, file);
    auto& first = entry->second;
    if (is_new || first.before != file.before || !first.after || !file.after) continue;
    if (auto rebased = file.change.rebase(first.change, *first.after))
      first = first.then(FileChange::of(std::move(*rebased)));
  }
}

/// The runs of one selection, and their joint result.
class SelectionRun {
public:
  SelectionRun(const Catalog& catalog, Selection selection, const Committing& committing, RunOptions options,
               RunEnvironment environment)
      : catalog_(catalog),
        selection_(std::move(selection)),
        committing_(committing),
        options_(std::move(options)),
        environment_(std::move(environment)) {}

  RunResult run() {
    if (options_.base == Layer::index) {
      run_choices(Layer::index, Destination::index);
    } else {
      auto in_place = take_in_place_choices();
      run_on_head(!in_place.empty());
      if (!in_place.empty()) run_in_place(std::move(in_place));
    }
    if (lands()) {
      const auto read = [now = environment_.state.with_current_disk()](const std::string& path) {
        return now.disk_text(path);
      };
      warn_of_missing_includes(catalog_, result_.summary, read, workspace_.warn);
    }
    add_skipped();
    result_.summary.dry_run = options_.purpose == Purpose::preview;
    return std::move(result_);
  }

private:
  bool lands() const { return options_.purpose == Purpose::land; }

  void refuse(const Choice& choice, Refusal refusal) {
    const auto& finding = catalog_.findings[choice.finding];
    result_.summary.outcomes.push_back(
        {.id = finding.id,
         .title = finding.title,
         .option = choice.option == nullptr ? "manual" : std::string(1, choice.option->letter),
         .refusal = std::make_shared<Refusal>(std::move(refusal)),
         .phase = catalog_.phase_of(choice.finding)});
  }

  /// Leaves only the choices for HEAD's findings in the selection, and returns those for findings in uncommitted work.
  std::vector<Choice> take_in_place_choices() {
    const auto show = [&](const std::string& activity) { environment_.host.show({.activity = activity}); };
    BaseCheckout checkout(workspace_, environment_.consent, show, environment_.stop);
    const auto origins = origins_of(environment_.state, catalog_, selection_.choices, checkout,
                                    options_.purpose == Purpose::preview ? WithoutScan::guess : WithoutScan::scan);
    std::vector<Choice> in_place;
    remove_choices([&](std::size_t i, Choice& choice) {
      if (origins[i] == Origin::gone)
        refuse(choice, {Code::stale, "it came from uncommitted changes that are no longer there. Run the tool again"});
      if (origins[i] == Origin::uncommitted) in_place.push_back(std::move(choice));
      return origins[i] != Origin::head;
    });
    if (options_.purpose != Purpose::preview) refuse_denied_choices(checkout);
    return in_place;
  }

  void refuse_denied_choices(BaseCheckout& checkout) {
    const auto denied = denied_by_sources(environment_.state, catalog_, selection_.choices, checkout);
    remove_choices([&](std::size_t i, const Choice& choice) {
      if (denied[i])
        refuse(choice,
               {Code::stale, "its tool no longer reports it on that line. Run the tool again for a new report"});
      return denied[i];
    });
  }

  /// Passes each choice with its position to `is_removed`, which may move from a choice that it removes.
  void remove_choices(const std::function<bool(std::size_t, Choice&)>& is_removed) {
    auto& choices = selection_.choices;
    std::size_t kept = 0;
    for (std::size_t i = 0; i < choices.size(); ++i) {
      if (is_removed(i, choices[i])) continue;
      if (kept < i) choices[kept] = std::move(choices[i]);
      ++kept;
    }
    choices.resize(kept);
  }

  void run_on_head(bool fixes_in_place_follow) {
    selection_.choices = without_blocked(std::move(selection_.choices));
    try {
      run_choices(Layer::head,
                  committing_.strategy == CommitStrategy::none ? Destination::worktree : Destination::commit);
    } catch (const Error& error) {
      // What prevents a commit, such as a merge in progress, does not prevent a fix in place.
      if (!fixes_in_place_follow) throw;
      for (const auto& choice : selection_.choices) refuse(choice, {Code::commit_failed, error.what(), error.next()});
    }
  }

  void run_in_place(std::vector<Choice> choices) {
    const bool follows_fixes = lands() && result_.summary.count(&Outcome::fixed) > 0;
    if (lands() && !selection_.choices.empty()) environment_.state = environment_.state.read_again();
    if (options_.max_calls) *options_.max_calls -= result_.summary.fixer_calls;
    selection_.choices = without_blocked(std::move(choices));
    try {
      run_choices(Layer::working, Destination::worktree);
    } catch (const Error& error) {
      // An error in place of the summary would hide the fixes that have landed.
      if (!follows_fixes) throw;
      for (const auto& choice : selection_.choices) refuse(choice, {Code::commit_failed, error.what(), error.next()});
    }
  }

  /// Refuses the choices that depend on a finding whose fix has been refused, and returns the others.
  std::vector<Choice> without_blocked(std::vector<Choice> choices) {
    std::unordered_set<std::string> failed;
    for (const auto& outcome : result_.summary.outcomes) {
      if (outcome.refusal && blocks_dependents(*outcome.refusal)) failed.insert(outcome.id);
    }
    if (failed.empty()) return choices;
    const auto has_failed = [&](FindingIndex index) { return failed.contains(catalog_.findings[index].id); };
    const auto refuse_if_blocked = [&](const Choice& choice) {
      const auto& dependencies = catalog_.plan.slots[choice.finding].dependencies;
      const auto needed = std::ranges::find_if(dependencies, has_failed);
      if (needed == dependencies.end()) return false;
      refuse(choice, dependency_failed(catalog_.findings[*needed]));
      failed.insert(catalog_.findings[choice.finding].id);
      return true;
    };
    // A refused choice can block an earlier one in turn.
    while (std::erase_if(choices, refuse_if_blocked) > 0) {
    }
    return choices;
  }

  UnitSize unit_size(Layer base, Destination destination) const {
    if (options_.purpose == Purpose::propose) return UnitSize::task;
    if (destination == Destination::commit) return unit_size_for(committing_.strategy);
    const auto& config = workspace_.config;
    const bool has_checks = std::ranges::any_of(
        config.checks, [&](const Check& check) { return base == Layer::head || check.is_from_request; });
    const bool needs_one_at_a_time = has_checks || std::ranges::any_of(selection_.choices, &Choice::needs_fixer);
    return lands() && !needs_one_at_a_time ? UnitSize::whole_run : UnitSize::task;
  }

  void run_choices(Layer base, Destination destination) {
    if (selection_.choices.empty()) return;
    const auto size = unit_size(base, destination);
    std::optional<Fixups> fixups;
    if (size == UnitSize::fixup) {
      const auto fork = fork_point(workspace_.repository().git(), committing_.new_since, Hint::Kind::invalid_new_since);
      fixups.emplace(environment_.state, fork, catalog_.findings);
    }
    const auto schedule = make_schedule(catalog_, selection_, workspace_, size, fixups ? &*fixups : nullptr);
    for (const auto& task : schedule.tasks) {
      for (const auto& target : task.targets) {
        if (target.choice == nullptr) sharing_a_fix_.insert(target.finding->id);
      }
    }
    options_.base = base;
    options_.destination = destination;
    auto done = fixwright::run(schedule, options_, environment_);
    result_.summary.append(std::move(done.summary));
    add_preview(result_.preview, done.preview);
  }

  /// Adds an outcome for each finding that the selection skips. One that shares the fix of a selected finding may have
  /// been fixed along with it, and then it has an outcome already.
  void add_skipped() {
    auto& outcomes = result_.summary.outcomes;
    std::unordered_set<std::string> with_outcome;
    for (const auto& outcome : outcomes) {
      if (!sharing_a_fix_.empty() && sharing_a_fix_.contains(outcome.id)) with_outcome.insert(outcome.id);
    }
    for (const auto& [index, refusal] : selection_.skipped) {
      const auto& finding = catalog_.findings[index];
      if (with_outcome.contains(finding.id)) continue;
      outcomes.push_back(
          {.id = finding.id, .title = finding.title, .refusal = refusal, .phase = catalog_.phase_of(index)});
    }
  }

  const Catalog& catalog_;
  Selection selection_;  ///< Its choices are those of the current run.
  const Committing& committing_;
  RunOptions options_;
  RunEnvironment environment_;
  const Workspace& workspace_ = environment_.state.workspace();
  std::unordered_set<std::string> sharing_a_fix_;
  RunResult result_;
};

}  // namespace

RunResult run_selection(const Catalog& catalog, Selection selection, const Committing& committing, RunOptions options,
                        const RunEnvironment& environment, PreviewCache* previews) {
  // Only a run with the write lock calls fixers, so no other run needs the cache, and no run waits for this mutex.
  std::unique_lock<std::mutex> previews_lock;
  if (previews != nullptr && environment.lock != nullptr) {
    previews_lock = std::unique_lock(previews->mutex);
    options.previews = &previews->patches;
  }
  return SelectionRun(catalog, std::move(selection), committing, std::move(options), environment).run();
}

Summary run_undo(const Strings& ids, RunOptions options, const RunEnvironment& environment) {
  const auto& state = environment.state;
  const auto working_text = [&](const std::string& path) {
    return environment.host.working_text(path, state.disk_text(path));
  };
  // The schedules point into the ledger of `state`, so it stays alive while later runs read the repository again.
  const auto schedules = schedule_undo(state, ids, working_text);
  if (options.purpose == Purpose::land && schedules.contains(Layer::head)) require_committable(state);
  Summary summary{.undoes = true};
  auto current = environment;
  // A run makes its fixes in place last, so those are undone first.
  for (const auto& [layer, schedule] : std::views::reverse(schedules)) {
    if (!summary.outcomes.empty()) current.state = state.read_again();
    options.base = layer;
    options.destination = destination_for(layer);
    summary.append(run(schedule, options, current).summary);
  }
  return summary;
}

}  // namespace fixwright
