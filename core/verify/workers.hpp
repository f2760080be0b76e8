#pragma once

#include <condition_variable>
#include <deque>
#include <exception>
#include <mutex>
#include <thread>
#include <variant>

#include "core/verify/verdict.hpp"

namespace fixwright {

/// A request to run a check or a source on a snapshot.
struct Query {
  std::variant<const Check*, const Source*> command;
  Strings files;
  Snapshot tree;
};

/// The queries for one candidate. They run in order in one checkout, since a check may need what an earlier one built.
using CheckJob = std::shared_ptr<const std::vector<Query>>;

/// A pool of threads that run checks and sources ahead of time, each thread in its own checkout. Only the driver's
/// thread calls the public methods.
///
/// The driver announces what it expects to ask, and then asks for one verdict at a time, as it would with no workers:
///
///     workers.expect({job_a, job_b, job_c});  // With a limit of 2, the jobs for fixes A and B start.
///     workers.answer(query_of_a);             // Waits for the worker's verdict.
///     workers.expect({job_b, job_c, job_d});  // B and C keep their progress, and D is queued.
///     workers.answer(query_of_b);             // It fails, which has cancelled C and D, since they build on B.
///     workers.answer(other_query);            // No worker has this one, so it runs on the driver's thread.
class Workers {
public:
  using Answer = std::function<Verdict(const Query&, const std::stop_token&)>;
  /// Returns the function with which a worker answers queries, or an empty one if the worker is not allowed to run.
  using WorkerFactory = std::function<Answer(std::size_t number)>;

  /// At most `limit` queries run at once, including one that `answer_on_driver` runs on the driver's thread.
  Workers(std::size_t limit, Answer answer_on_driver, WorkerFactory make_worker, std::stop_token stop)
      : limit_(limit),
        answer_on_driver_(std::move(answer_on_driver)),
        make_worker_(std::move(make_worker)),
        stop_(std::move(stop)) {}
  Workers(const Workers&) = delete;
  Workers& operator=(const Workers&) = delete;
  ~Workers();

  std::size_t limit() const { return limit_; }

  /// Replaces the queue with `check_jobs`. A job that was already queued keeps its progress, and one that is no longer
  /// listed is cancelled. If `chained`, each job builds on those before it, so a failed check cancels the later jobs.
  void expect(const std::vector<CheckJob>& check_jobs, bool chained = true);
  /// Returns the verdict for `query`. If the first queued job has the query, this waits for its worker. Otherwise the
  /// query runs on the calling thread.
  Verdict answer(const Query& query);

private:
  struct JobState {
    CheckJob check_job;
    std::stop_source stop;
    std::vector<Verdict> verdicts;  ///< One for each query that has been answered so far.
    std::exception_ptr error;
    bool started = false;
    bool finished = false;
    bool failed = false;
  };

  /// The body of a worker's thread.
  void work(const Answer& answer);
  void run_job(JobState& job, const Answer& answer);
  /// Does nothing unless the jobs are chained. The caller holds `mutex_`.
  void cancel_jobs_after(const JobState& job);
  /// Returns nothing if the first job does not have `query`, or ends before reaching it.
  std::optional<Verdict> wait_for_first_job(const Query& query);

  std::size_t limit_;
  Answer answer_on_driver_;
  WorkerFactory make_worker_;
  std::stop_token stop_;
  std::vector<std::thread> threads_;

  std::mutex mutex_;  ///< Guards the members below it, and every `JobState`.
  std::condition_variable changed_;
  std::deque<std::shared_ptr<JobState>> jobs_;
  std::size_t busy_ = 0;
  bool chained_ = true;
  bool closing_ = false;
};

}  // namespace fixwright
