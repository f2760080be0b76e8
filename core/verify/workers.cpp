#include "core/verify/workers.hpp"

#include <algorithm>

namespace fixwright {
namespace {

/// Returns whether the verdict makes the rest of its job pointless. Only the driver can interpret a source's result or
/// a command that could not start, so those do not end the job.
bool rejects_the_fix(const Query& query, const Verdict& verdict) {
  return std::holds_alternative<const Check*>(query.command) && verdict.failure && !verdict.failure->could_not_start;
}

}  // namespace

Workers::~Workers() {
  {
    const std::lock_guard lock(mutex_);
    closing_ = true;
    for (const auto& job : jobs_) job->stop.request_stop();
  }
  changed_.notify_all();
  for (auto& thread : threads_) thread.join();
}

void Workers::expect(const std::vector<CheckJob>& check_jobs, bool chained) {
  while (threads_.size() < std::min(limit_, check_jobs.size())) {
    auto answer = make_worker_(threads_.size());
    if (!answer) break;
    threads_.emplace_back([this, answer = std::move(answer)] { work(answer); });
  }
  if (threads_.empty()) return;

  const std::lock_guard lock(mutex_);
  chained_ = chained;
  auto previous = std::exchange(jobs_, {});
  for (const auto& check_job : check_jobs) {
    const auto existing = std::ranges::find(previous, check_job, &JobState::check_job);
    if (existing == previous.end() || (*existing)->stop.stop_requested()) {
      jobs_.emplace_back(std::make_shared<JobState>())->check_job = check_job;
      continue;
    }
    jobs_.push_back(*existing);
    previous.erase(existing);
    if (chained && jobs_.back()->failed) break;
  }
  for (const auto& job : previous) job->stop.request_stop();
  changed_.notify_all();
}

void Workers::work(const Answer& answer) {
  std::unique_lock lock(mutex_);
  while (!closing_) {
    const auto next = std::ranges::find(jobs_, false, &JobState::started);
    if (next == jobs_.end() || busy_ >= limit_) {
      changed_.wait(lock);
      continue;
    }
    const auto job = *next;  // NOLINT(performance-unnecessary-copy-initialization): the driver may drop it meanwhile
    job->started = true;
    ++busy_;
    lock.unlock();
    std::exception_ptr error;
    try {
      run_job(*job, answer);
    } catch (...) {
      error = std::current_exception();
    }
    lock.lock();
    --busy_;
    job->finished = true;
    job->error = std::move(error);
    changed_.notify_all();
  }
}

void Workers::run_job(JobState& job, const Answer& answer) {
  const std::stop_callback forward_stop(stop_, [&] { job.stop.request_stop(); });
  for (const auto& query : *job.check_job) {
    if (job.stop.stop_requested()) return;
    auto verdict = answer(query, job.stop.get_token());
    const std::lock_guard lock(mutex_);
    job.failed = rejects_the_fix(query, verdict);
    job.verdicts.push_back(std::move(verdict));
    changed_.notify_all();
    if (job.failed) {
      cancel_jobs_after(job);
      return;
    }
  }
}

void Workers::cancel_jobs_after(const JobState& job) {
  if (!chained_) return;
  bool is_later = false;
  for (const auto& each : jobs_) {
    if (is_later) each->stop.request_stop();
    if (each.get() == &job) is_later = true;
  }
}

std::optional<Verdict> Workers::wait_for_first_job(const Query& query) {
  std::unique_lock lock(mutex_);
  if (jobs_.empty()) return std::nullopt;
  const auto& job = *jobs_.front();
  const auto same = std::ranges::find_if(*job.check_job, [&](const Query& each) {
    return each.command == query.command && each.tree.key == query.tree.key && each.files == query.files;
  });
  if (same == job.check_job->end()) return std::nullopt;
  const auto index = static_cast<std::size_t>(same - job.check_job->begin());
  changed_.wait(lock, [&] { return job.finished || index < job.verdicts.size(); });
  if (index < job.verdicts.size()) return job.verdicts[index];
  if (job.error) std::rethrow_exception(job.error);
  if (stop_.stop_requested()) return Verdict{Refusal{Code::cancelled, "cancelled"}, false};
  return std::nullopt;
}

Verdict Workers::answer(const Query& query) {
  if (auto verdict = wait_for_first_job(query)) return std::move(*verdict);
  // Counting the driver as busy before it waits gives it the next free slot, ahead of the queued jobs.
  std::unique_lock lock(mutex_);
  ++busy_;
  changed_.wait(lock, [&] { return busy_ <= limit_; });
  lock.unlock();
  const auto release_slot = [&] {
    lock.lock();
    --busy_;
    changed_.notify_all();
  };
  try {
    auto verdict = answer_on_driver_(query, stop_);
    release_slot();
    return verdict;
  } catch (...) {
    release_slot();
    throw;
  }
}

}  // namespace fixwright
