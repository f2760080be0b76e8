#include "core/run/fix_supplier.hpp"

#include <fmt/core.h>

#include "core/run/fixers.hpp"

namespace fixwright {

Result<Patch> FixSupplier::from_fixer(Job& job, const std::string& last_failure) {
  if (!made_ahead_.contains(&job)) {
    auto jobs = last_failure.empty() ? run_.schedule.ready_with(job) : Jobs{&job};
    std::erase_if(jobs, [&](const Job* other) { return made_ahead_.contains(other); });
    run_.show(jobs.size() == 1 ? "running the fixer for " + job.finding->id
                               : fmt::format("running {} fixers", jobs.size()));
    auto patches = run_fixers(run_.project, checkouts_, run_.bench, jobs, last_failure);
    for (std::size_t i = 0; i < jobs.size(); ++i) made_ahead_.emplace(jobs[i], std::move(patches[i]));
  }
  auto patch = std::move(made_ahead_.extract(&job).mapped());
  if (patch) job.outcome.warnings = added_suppressions(*patch);
  return patch;
}

Result<Patch> FixSupplier::from_user(const Job& job) {
  if (job.finding->files.empty()) {
    if (job.finding->path_problem) return *job.finding->path_problem;
    return Refusal{Code::unsupported, "it names no file, so there is no telling which of your changes are its fix"};
  }
  Patch patch;
  for (const auto& path : job.finding->files) {
    const auto working = run_.bench.own_working(path);
    if (!working) continue;
    auto& file = patch[path] = FileChange::between(run_.bench.head(path), *working);
    if (!file.before) file.executable = file_info(join_path(run_.project.root(), path)).executable();
  }
  if (patch.empty())
    return Refusal{Code::no_fix, fmt::format("you have no uncommitted changes in {}", join(job.finding->files, ", "))};
  return patch;
}

Result<Patch> FixSupplier::from_ledger(const LedgerEntry& entry) {
  Patch patch;
  for (const auto& part : entry.parts) {
    auto back = run_.tracker->withdraw(part, run_.bench.head(part.path));
    if (!back)
      return Refusal{Code::stale, fmt::format("the fixed text in {} has changed since. Try `git revert {}`", part.path,
                                              entry.commit)};
    if (back->before != back->after || back->executable) patch[part.path] = std::move(*back);
  }
  if (patch.empty()) return Refusal{Code::conflict, "other fixes need all of its edits. Undo those first"};
  return patch;
}

std::optional<Refusal> FixSupplier::obtain(Job& job, const std::string& last_failure) {
  const auto& choice = *job.choice;
  if (auto refusal = run_.schedule.blocked(job)) return refusal;
  // Another process may have fixed it since it was chosen.
  if (!choice.undoes && run_.tracker->is_recorded_as_fixed(*job.finding))
    return Refusal{Code::already_fixed, "it is fixed already"};
  if (choice.option != nullptr && choice.option->problem) return *choice.option->problem;
  if (job.fixer != nullptr && job.finding->path_problem && job.finding->path_problem->code == Code::unsafe_path)
    return *job.finding->path_problem;

  if (!job.is_ready_made() && (job.fix == nullptr || job.fixer == nullptr || !last_failure.empty())) {
    auto patch = [&] {
      if (job.fixer != nullptr) return from_fixer(job, last_failure);
      return choice.undoes ? from_ledger(*choice.undoes) : from_user(job);
    }();
    if (!patch) return patch.refusal();
    job.fix = keep(*patch);
  }
  if (job.fix == nullptr) return Refusal{Code::no_fix, "it comes with no edits, and no fixer covers it"};
  return guard_.check(job, *job.fix);
}

}  // namespace fixwright
