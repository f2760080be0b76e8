#include "core/run/pipeline.hpp"

#include <algorithm>

#include "core/base/clock.hpp"
#include "core/base/error.hpp"
#include "core/git/hooks.hpp"

namespace fixwright {

namespace {

LedgerEntry record_of(const Catalog& catalog, const Listing& committed, const Job& job, std::string name) {
  const auto& finding = *job.finding;
  LedgerEntry record{std::move(name), job.outcome.commit};
  // These are for the message of an undo, which only a commit can have.
  if (!record.commit.empty()) {
    record.scope = finding.scope();
    record.title = finding.title;
  }
  record.findings.push_back({finding.id, finding.key});
  for (const auto& twin : job.twins)
    record.findings.push_back({catalog.findings[twin.finding].id, catalog.findings[twin.finding].key});
  if (job.choice->undoes) {
    record.undoes = job.choice->undoes->name;
  } else {
    std::ranges::transform(job.committed_fix(), std::back_inserter(record.parts), StoredFix::of);
  }
  // An undo brings a removed file back with its mode.
  for (auto& part : record.parts) {
    if (part.action == Action::remove)
      part.executable = committed.find(part.path).value_or(Entry()).mode == Mode::executable;
  }
  return record;
}

}  // namespace

Pipeline::Pipeline(RunContext& run, std::optional<Identity> identity)
    : run_(run),
      preparer_(run, std::move(identity)),
      has_batch_checks_(run.project.config().has_batch_checks()),
      has_post_commit_(run.committing() && run.project.repository().has_hook("post-commit")),
      published_at_(steady_seconds()) {}

void Pipeline::land() {
  const auto units = run_.schedule.units().size();
  const auto guarded = [&](void (Pipeline::*action)()) {
    try {
      (this->*action)();
    } catch (const Error& error) {
      halt_ = Refusal{Code::commit_failed, error.what()};
      // A unit that was cut short has no commit, and must not be published with those before it.
      std::erase_if(run_.bench.candidates(), [&](const Candidate& each) { return each.unit == Candidate::unfinished; });
    }
  };
  const auto can_go_on = [&] { return next_unit_ < units && !halt_ && !run_.stop.stop_requested(); };
  do {
    while (can_go_on()) guarded(&Pipeline::advance);
    guarded(&Pipeline::settle);
  } while (can_go_on());

  for (auto& job : run_.schedule.jobs()) {
    if (!job.is_settled())
      run_.refuse(job, halt_ && !run_.stop.stop_requested() ? *halt_ : Refusal{Code::cancelled, "cancelled"});
    if (!job.landed) job.outcome.commit.clear();
  }
}

void Pipeline::advance() {
  const auto unit = next_unit_;
  const auto& jobs = run_.schedule.units()[unit];
  auto& candidates = run_.bench.candidates();
  // These run all checks themselves, which tells something only on top of fixes that have passed.
  const bool fully_checked = suspect_unit_ == unit || std::ranges::any_of(jobs, &Job::needs_all_checks_at_once);
  if (fully_checked && has_batch_checks_ && !candidates.empty()) return settle();

  auto candidate = preparer_.prepare(jobs, fully_checked ? std::nullopt : std::optional(CheckMode::each));
  ++next_unit_;
  run_.done += jobs.size();
  run_.show({});
  if (!candidate) return;
  candidate->unit = unit;
  candidate->needs_batch_check = has_batch_checks_ && !fully_checked;
  if (candidates.empty() || has_batch_checks_) {
    candidates.push_back(std::move(*candidate));
  } else {
    candidates.back().absorb(std::move(*candidate));
  }
  if (is_due()) settle();
}

bool Pipeline::is_due() const {
  // After a failure, the commits behind the culprit are made again. That bounds a batch where commits are slow.
  constexpr std::size_t batch_size = 1024;
  constexpr std::size_t slow_batch_size = 64;
  const auto& candidates = run_.bench.candidates();
  if (candidates.back().needs_batch_check)
    return candidates.size() >= (preparer_.commits_are_slow() ? slow_batch_size : batch_size);
  return has_batch_checks_ || run_.publishes_each_commit ||
         steady_seconds() - published_at_ > (preparer_.commits_are_slow() ? 1 : 5);
}

std::optional<std::size_t> Pipeline::drop_failing() {
  auto& candidates = run_.bench.candidates();
  const auto jobs_of = [&](std::size_t count) {
    Jobs jobs;
    for (std::size_t i = 0; i < count; ++i) std::ranges::copy(candidates[i].jobs, std::back_inserter(jobs));
    return jobs;
  };
  const auto fails = [&](std::size_t count) {
    const auto jobs = jobs_of(count);
    run_.show("checking " + counted(jobs.size(), "fix", "fixes"));
    return preparer_.checker().check(jobs, run_.bench.overlay(0), run_.bench.overlay(count), CheckMode::batch);
  };
  auto refusal = candidates[0].needs_batch_check ? fails(candidates.size()) : std::nullopt;
  if (!refusal) return std::nullopt;

  const auto count = refusal->regardless ? 0 : first_failing(candidates.size(), *refusal, fails);
  if (refusal->regardless || refusal->code == Code::cancelled) {
    const auto first = candidates[0].unit;
    run_.refuse(jobs_of(candidates.size()), std::move(*refusal));
    candidates.clear();
    return first;
  }
  const auto unit = candidates[count - 1].unit;
  if (candidates[count - 1].jobs.size() == 1) {
    run_.refuse(candidates[count - 1].jobs, std::move(*refusal));
  } else {
    suspect_unit_ = unit;
  }
  candidates.resize(count - 1);
  return unit;
}

void Pipeline::settle() {
  if (run_.bench.candidates().empty()) return;
  const auto resume_at = drop_failing();
  std::vector<Candidate> ready;
  if (has_post_commit_) {
    ready = std::exchange(run_.bench.candidates(), {});
  } else if (!run_.bench.candidates().empty()) {
    ready.push_back(run_.bench.take_from(0));
  }
  const bool all_landed =
      std::ranges::all_of(ready, [&](const Candidate& candidate) { return publish_one(candidate); });
  if (all_landed && resume_at) go_back_to(*resume_at);
  published_at_ = steady_seconds();
}

std::future<Ledger::Addition> Pipeline::records_for(const Jobs& jobs) {
  std::unordered_set<const char*> kept;
  for (const auto* job : jobs) {
    for (const auto& part : job->committed_fix()) {
      if (!job->choice->undoes && kept.insert(part.baseline().view().data()).second)
        run_.project.keep(part.path(), part.baseline());
    }
  }
  const auto& committed = run_.project.files().committed();
  const auto earlier = run_.project.ledger().size();
  return std::async(std::launch::async, [this, &jobs, &committed, earlier] {
    Ledger::Addition records(jobs.size());
    for (const auto* job : jobs)
      records.add(
          record_of(run_.catalog, committed, *job, run_.options.name + '.' + std::to_string(earlier + records.size())));
    return records;
  });
}

bool Pipeline::publish_one(const Candidate& candidate) {
  constexpr int max_times_outdated = 5;
  auto& project = run_.project;
  auto records = records_for(candidate.jobs);
  if (!candidate.commits.empty()) preparer_.route()->store(project.files().head().commit, candidate.commits.back());
  const auto publication =
      publish(project, run_.host, candidate, std::move(records), run_.options.before_step, run_.stop);
  if (publication.result == Publication::Result::landed) {
    times_outdated_ = 0;
    for (auto* job : candidate.jobs) job->landed = true;
    std::ranges::copy(candidate.commits, std::back_inserter(commits_));
    if (!run_.committing()) run_.bench.keep_uncommitted(candidate.head);
    if (has_post_commit_)
      run_post_commit_hook(project.repository(), run_.stop.stop_requested() ? std::stop_token() : run_.stop);
    run_.bench.forget_working();
    return true;
  }
  if (publication.refusal || ++times_outdated_ > max_times_outdated) {
    halt_ = publication.refusal.value_or(
        Refusal{Code::commit_failed, "the branch or the files kept changing during the run. Try again"});
    return false;
  }
  const auto branch = project.files().head().branch;
  project.refresh();
  if (project.files().head().branch != branch)
    halt_ = Refusal{Code::commit_failed, "another branch was checked out during the run"};
  go_back_to(candidate.unit);
  return false;
}

void Pipeline::go_back_to(std::size_t unit) {
  while (next_unit_ > unit) {
    for (auto* job : run_.schedule.units()[--next_unit_]) {
      auto& outcome = job->outcome;
      if (outcome.refusal && is_circumstantial(*outcome.refusal)) outcome.refusal.reset();
      if (!job->is_settled()) outcome.files.clear();
      --run_.done;
    }
  }
  run_.tracker.emplace(run_.project, run_.catalog);
  run_.bench.forget_working();
}

}  // namespace fixwright
