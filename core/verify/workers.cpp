#include "core/verify/workers.hpp"

#include <algorithm>

namespace fixwright {
namespace {

/// Whether no more checks follow this one. What a source says, or a missing command means, only the driver can tell.
bool sinks_the_fix(const Query& query, const Verdict& verdict) {
  return std::holds_alternative<const Check*>(query.to) && verdict.failure && !verdict.failure->could_not_start;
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
  auto earlier = std::exchange(jobs_, {});
  for (const auto& check_job : check_jobs) {
    const auto kept = std::ranges::find(earlier, check_job, &Job::check_job);
    if (kept == earlier.end() || (*kept)->stop.stop_requested()) {
      jobs_.emplace_back(std::make_shared<Job>())->check_job = check_job;
      continue;
    }
    jobs_.push_back(*kept);
    earlier.erase(kept);
    if (chained && jobs_.back()->failed) break;
  }
  for (const auto& job : earlier) job->stop.request_stop();
  changed_.notify_all();
}

void Workers::work(const Answer& answer) {
  std::unique_lock lock(mutex_);
  while (!closing_) {
    const auto next = std::ranges::find(jobs_, false, &Job::taken);
    if (next == jobs_.end() || busy_ >= limit_) {
      changed_.wait(lock);
      continue;
    }
    const auto job = *next;  // NOLINT(performance-unnecessary-copy-initialization): the driver may drop it meanwhile
    job->taken = true;
    ++busy_;
    lock.unlock();
    std::exception_ptr error;
    try {
      carry_out(*job, answer);
    } catch (...) {
      error = std::current_exception();
    }
    lock.lock();
    --busy_;
    job->over = true;
    job->error = std::move(error);
    changed_.notify_all();
  }
}

void Workers::carry_out(Job& job, const Answer& answer) {
  const std::stop_callback with_the_run(stop_, [&] { job.stop.request_stop(); });
  for (const auto& query : *job.check_job) {
    if (job.stop.stop_requested()) return;
    auto verdict = answer(query, job.stop.get_token());
    const std::lock_guard lock(mutex_);
    job.failed = sinks_the_fix(query, verdict);
    job.verdicts.push_back(std::move(verdict));
    changed_.notify_all();
    if (job.failed) return end_those_behind(job);
  }
}

void Workers::end_those_behind(const Job& job) {
  bool is_behind = false;
  for (const auto& each : jobs_) {
    if (is_behind) each->stop.request_stop();
    is_behind |= chained_ && each.get() == &job;
  }
}

std::optional<Verdict> Workers::await(const Query& query) {
  std::unique_lock lock(mutex_);
  if (jobs_.empty()) return std::nullopt;
  const auto& job = *jobs_.front();
  const auto same = std::ranges::find_if(*job.check_job, [&](const Query& each) {
    return each.to == query.to && each.tree.key == query.tree.key && each.files == query.files;
  });
  if (same == job.check_job->end()) return std::nullopt;
  const auto index = static_cast<std::size_t>(same - job.check_job->begin());
  changed_.wait(lock, [&] { return job.over || index < job.verdicts.size(); });
  if (index < job.verdicts.size()) return job.verdicts[index];
  if (job.error) std::rethrow_exception(job.error);
  if (stop_.stop_requested()) return Verdict{Refusal{Code::cancelled, "cancelled"}, false};
  return std::nullopt;
}

Verdict Workers::answer(const Query& query) {
  if (auto verdict = await(query)) return std::move(*verdict);
  // The driver takes the next place that comes free.
  std::unique_lock lock(mutex_);
  ++busy_;
  changed_.wait(lock, [&] { return busy_ <= limit_; });
  lock.unlock();
  const auto leave = [&] {
    lock.lock();
    --busy_;
    changed_.notify_all();
  };
  try {
    auto verdict = here_(query, stop_);
    leave();
    return verdict;
  } catch (...) {
    leave();
    throw;
  }
}

}  // namespace fixwright
