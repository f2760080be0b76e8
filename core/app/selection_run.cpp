#include "core/app/selection_run.hpp"

#include <algorithm>
#include <unordered_set>

#include "core/locate/tool_quirks.hpp"

namespace fixwright {
namespace {

/// Adds an outcome for each finding that the selection skips. A skipped finding whose fix duplicates a selected one may
/// have been fixed along with it, and then it has an outcome already.
void add_skipped(const Catalog& catalog, const Schedule& schedule, const Selection& selection,
                 std::vector<Outcome>& outcomes) {
  std::unordered_set<std::string> duplicates;
  for (const auto& task : schedule.tasks) {
    for (const auto& target : task.targets) {
      if (target.choice == nullptr) duplicates.insert(target.finding->id);
    }
  }
  std::unordered_set<std::string> with_outcome;
  for (const auto& outcome : outcomes) {
    if (!duplicates.empty() && duplicates.contains(outcome.id)) with_outcome.insert(outcome.id);
  }
  for (const auto& [index, refusal] : selection.skipped) {
    const auto& finding = catalog.findings[index];
    if (with_outcome.contains(finding.id)) continue;
    outcomes.push_back({.id = finding.id,
                        .title = finding.title,
                        .refusal = std::make_shared<Refusal>(refusal),
                        .phase = catalog.phase_of(index)});
  }
}

bool needs_fixer(const Choice& choice) {
  return choice.option != nullptr && choice.option->is_prose_only();
}

}  // namespace

RunResult run_selection(const Catalog& catalog, const Selection& selection, CommitStrategy strategy, RunOptions options,
                        const RunEnvironment& environment, PreviewCache* previews) {
  const auto& workspace = environment.state.workspace();
  const bool landing = options.purpose == Purpose::land;
  if (strategy == CommitStrategy::none) options.destination = Destination::worktree;
  auto unit_size = options.purpose == Purpose::propose ? UnitSize::task : unit_size_for(strategy);
  // With no commits, checks or fixers, nothing needs the fixes one at a time.
  if (landing && options.destination != Destination::commit && workspace.config.checks.empty() &&
      std::ranges::none_of(selection.choices, needs_fixer)) {
    unit_size = UnitSize::whole_run;
  }
  const auto schedule = make_schedule(catalog, selection, workspace, unit_size);

  // Only a run with the write lock calls fixers, so no other run needs the cache, and no run waits for this mutex.
  std::unique_lock<std::mutex> previews_lock;
  if (previews != nullptr && environment.lock != nullptr) {
    previews_lock = std::unique_lock(previews->mutex);
    options.previews = &previews->patches;
  }
  auto result = run(schedule, options, environment);
  if (landing) {
    const auto read = [now = environment.state.with_current_disk()](const std::string& path) {
      return now.disk_text(path);
    };
    warn_of_missing_includes(catalog, result.summary, read, workspace.warn);
  }
  add_skipped(catalog, schedule, selection, result.summary.outcomes);
  return result;
}

}  // namespace fixwright
