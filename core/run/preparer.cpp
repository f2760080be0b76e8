#include "core/run/preparer.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/git/history.hpp"
#include "core/locate/distinct_paths.hpp"
#include "core/run/commit_message.hpp"
#include "core/run/composer.hpp"

namespace fixwright {

bool is_circumstantial(const Refusal& refusal) {
  using enum Code;
  const auto code = refusal.code;
  return code == conflict || code == stale || code == overlaps_your_changes || code == dependency_failed ||
         code == already_fixed;
}

std::size_t first_failing(std::size_t count, Refusal& refusal,
                          const std::function<std::optional<Refusal>(std::size_t)>& fails) {
  for (std::size_t passing = 0; count - passing > 1 && refusal.code != Code::cancelled;) {
    const auto middle = passing + (count - passing) / 2;
    auto failure = fails(middle);
    (failure ? count : passing) = middle;
    if (failure) refusal = std::move(*failure);
  }
  return count;
}

Preparer::Preparer(RunContext& run, std::optional<Identity> identity)
    : run_(run), checkouts_(run.project, run.stop), checker_(run.project, checkouts_), supplier_(run, checkouts_) {
  constexpr std::size_t commits_worth_a_pack = 16;
  auto& project = run.project;
  DistinctPaths distinct;
  for (const auto& choice : run.selection.choices) distinct.add(run.catalog.findings[choice.finding].files);
  const auto& paths = distinct.paths();
  project.files().expect(paths);
  if (!identity) return;

  const auto& repository = project.repository();
  subject_template_ = project.config().subject;
  if (subject_template_.empty())
    subject_template_ = subject_template_like(recent_subjects(repository.git(), "Fixwright-[A-Za-z]*"));
  slow_route_ = needs_real_git(repository) ||
                std::ranges::any_of(paths, [&](const auto& path) { return project.form().is_filtered(path); });
  if (slow_route_) {
    route_ = scratch_route(repository, project.form(), checkouts_.for_checks(), run.stop);
  } else {
    const bool in_bulk = run.schedule.units().size() >= commits_worth_a_pack && !run.publishes_each_commit;
    route_ = memory_route(repository, project.objects(), project.form(), std::move(*identity),
                          in_bulk ? Storage::pack : Storage::loose);
  }
}

std::optional<Candidate> Preparer::prepare(const Jobs& unit, std::optional<CheckMode> mode) {
  return std::ranges::all_of(unit, &Job::is_ready_made) ? prepare_together(unit, mode) : prepare_in_turn(unit, mode);
}

Candidate Preparer::compose(const Jobs& jobs) {
  Composer composer(run_.project, run_.bench, *run_.tracker, run_.committing());
  Jobs taken;
  for (auto* job : jobs) {
    if (job->is_settled()) continue;
    auto refusal = job->is_ready_made() ? supplier_.obtain(*job) : std::nullopt;
    if (!refusal) refusal = composer.add(*job->fix);
    if (refusal) {
      run_.refuse(*job, std::move(*refusal));
      continue;
    }
    job->outcome.files.clear();
    for (const auto& part : *job->fix) job->outcome.files.push_back(part.path());
    std::ranges::sort(job->outcome.files);
    taken.push_back(job);
  }
  auto candidate = composer.finish();
  candidate.jobs = std::move(taken);
  return candidate;
}

std::optional<Refusal> Preparer::check(const Candidate& candidate, std::optional<CheckMode> mode) {
  if (run_.options.purpose == Purpose::preview) return std::nullopt;
  const auto& checks = run_.project.config().checks;
  Patch below;
  Patch with_fixes;
  if (std::ranges::any_of(checks, [&](const Check& each) { return !mode || each.mode == mode; })) {
    run_.show("checking " + candidate.jobs[0]->finding->id);
    with_fixes = below = run_.bench.overlay();
    lay_over(with_fixes, candidate.head);
  }
  return checker_.check(candidate.jobs, below, with_fixes, mode);
}

std::optional<Refusal> Preparer::adopt_rewrites(Candidate& candidate, const Commit& commit) {
  auto patch = candidate.head;
  for (const auto& [path, text] : commit.rewritten) patch[path] = FileChange::between(run_.bench.head(path), text);
  std::erase_if(patch, [&](const auto& file) { return !commit.entries.contains(file.first); });
  for (auto& [path, file] : patch) {
    if (const auto& entry = commit.entries.at(path); entry && entry->mode != run_.bench.mode(path))
      file.executable = entry->mode == Mode::executable;
  }
  Strings added;
  for (const auto& file : patch) {
    if (!candidate.head.contains(file.first)) added.push_back(file.first);
  }
  const auto* fix = supplier_.keep(patch);
  Composer composer(run_.project, run_.bench, *run_.tracker, true);
  if (auto refusal = composer.add(*fix)) {
    refusal->cause = "as a commit hook rewrote it, " + refusal->cause;
    return refusal;
  }
  auto jobs = std::move(candidate.jobs);
  candidate = composer.finish();
  candidate.jobs = std::move(jobs);
  for (auto* job : candidate.jobs) job->outcome.rewritten_by_hook = true;
  if (auto& job = *candidate.jobs[0]; candidate.jobs.size() == 1) {
    job.rewritten = fix;
    job.outcome.files.clear();
    for (const auto& file : patch) job.outcome.files.push_back(file.first);
  } else {
    // A file that a hook has added must be some job's, or no check would cover it.
    std::ranges::copy(added, std::back_inserter(job.outcome.files));
  }
  return check(candidate, std::nullopt);
}

std::optional<Refusal> Preparer::commit(Candidate& candidate) {
  if (!route_) return std::nullopt;
  std::map<std::string, Mode> modes;
  for (const auto& [path, file] : candidate.head) {
    modes[path] = file.executable.value_or(run_.bench.mode(path) == Mode::executable) ? Mode::executable : Mode::file;
  }
  for (auto* job : candidate.jobs) {
    job->rewritten = nullptr;
    job->outcome.rewritten_by_hook = false;
  }
  if (slow_route_) run_.show("committing " + candidate.jobs[0]->finding->id);
  auto commit = route_->commit(
      {run_.bench.tip(), candidate.head, modes, commit_message(run_.catalog, candidate.jobs, subject_template_)});
  if (!commit) return commit.refusal();
  if (auto refusal = commit->rewritten.empty() ? std::nullopt : adopt_rewrites(candidate, *commit)) return refusal;
  for (auto* job : candidate.jobs) job->outcome.commit = commit->id;
  candidate.commits = {std::move(commit->id)};
  candidate.entries = std::move(commit->entries);
  return std::nullopt;
}

void Preparer::note(const Job& job) {
  if (job.choice->undoes) return run_.tracker->note_undone(*job.choice->undoes);
  for (const auto& part : *job.fix) run_.tracker->note(part);
}

std::optional<Candidate> Preparer::prepare_together(const Jobs& unit, std::optional<CheckMode> mode) {
  const auto attempt = [&](Candidate& candidate) {
    auto refusal = check(candidate, mode);
    return refusal ? refusal : commit(candidate);
  };
  for (bool hooks_are_sound = false;;) {
    auto candidate = compose(unit);
    const auto jobs = candidate.jobs;
    if (jobs.empty()) return std::nullopt;
    auto refusal = attempt(candidate);
    if (!refusal) {
      for (const auto* job : jobs) note(*job);
      return candidate;
    }
    // Some hooks fail on the empty commit that tries them without a fix. One that passes shows them to be sound.
    const auto passes_alone = [&](Job* job) {
      auto alone = compose({job});
      return !alone.jobs.empty() && !attempt(alone);
    };
    if (!hooks_are_sound && refusal->regardless && refusal->code == Code::hook_failed && jobs.size() > 1 &&
        (passes_alone(jobs.back()) || passes_alone(jobs[0]))) {
      hooks_are_sound = true;
      continue;
    }
    if (hooks_are_sound && refusal->code == Code::hook_failed) refusal->regardless = false;
    // One bad fix must not sink the others of its commit.
    const auto count = refusal->regardless ? 0 : first_failing(jobs.size(), *refusal, [&](std::size_t some) {
      auto part = compose({jobs.begin(), jobs.begin() + static_cast<std::ptrdiff_t>(some)});
      return attempt(part);
    });
    if (refusal->code == Code::cancelled) {
      run_.refuse(jobs, std::move(*refusal));
      return std::nullopt;
    }
    for (auto* job : unit) {
      if (job->outcome.refusal && is_circumstantial(*job->outcome.refusal) && job->outcome.files.empty())
        job->outcome.refusal.reset();
    }
    const auto to_blame = refusal->regardless ? jobs : Jobs{jobs[count - 1]};
    run_.refuse(to_blame, std::move(*refusal));
  }
}

Result<Candidate> Preparer::prepare_one(Job& job, std::optional<CheckMode> mode) {
  for (std::string last_failure;; ++job.outcome.retries) {
    if (auto refusal = supplier_.obtain(job, last_failure)) return *refusal;
    auto candidate = compose({&job});
    if (job.outcome.refusal) return *job.outcome.refusal;
    auto refusal = check(candidate, mode);
    if (!refusal) {
      const bool unseen = job.needs_all_checks_at_once() && run_.options.purpose == Purpose::land;
      if (unseen && job.approved != job.fix && !run_.host.approves(*job.finding, candidate.head))
        return Refusal{Code::edit_declined, "you declined the change"};
      job.approved = job.fix;
      return candidate;
    }
    const bool mendable = refusal->code == Code::check_failed && !(refusal->could_not_start && refusal->regardless);
    if (job.fixer == nullptr || !mendable || job.outcome.retries >= run_.options.retries) return *refusal;
    last_failure = fmt::format("{}\n\nIt had made this change:\n{}", refusal->told(), unified_diff(candidate.head));
  }
}

std::optional<Candidate> Preparer::prepare_in_turn(const Jobs& unit, std::optional<CheckMode> mode) {
  auto& stack = run_.bench.candidates();
  const auto first = stack.size();
  for (auto* job : unit) {
    if (job->is_settled() || run_.stop.stop_requested()) continue;
    auto one = prepare_one(*job, mode);
    if (!one) {
      run_.refuse(*job, one.refusal());
      continue;
    }
    note(*job);
    stack.push_back(std::move(*one));
  }
  auto candidate = run_.bench.take_from(first);
  if (candidate.jobs.empty()) return std::nullopt;
  const auto jobs = candidate.jobs;
  if (auto refusal = commit(candidate)) {
    run_.refuse(jobs, std::move(*refusal));
    return std::nullopt;
  }
  return candidate;
}

}  // namespace fixwright
