#pragma once

#include <condition_variable>
#include <deque>
#include <exception>
#include <mutex>
#include <thread>
#include <variant>

#include "core/verify/verdict.hpp"

namespace fixwright {

/// What a check or a source says of a tree.
struct Query {
  std::variant<const Check*, const Source*> to;
  Strings files;
  Snapshot tree;
};

/// The queries about one fix. They run in turn in one checkout, since a check may need what an earlier one has built.
using CheckJob = std::shared_ptr<const std::vector<Query>>;

/// Answers queries ahead of time, on threads with a checkout each. Only the driver calls it.
class Workers {
public:
  using Answer = std::function<Verdict(const Query&, const std::stop_token&)>;
  /// How the worker of that number answers; empty if it may not.
  using WorkerFactory = std::function<Answer(std::size_t number)>;

  /// At most `limit` queries run at once. `here` answers on the driver's thread.
  Workers(std::size_t limit, Answer here, WorkerFactory make_worker, std::stop_token stop)
      : limit_(limit), here_(std::move(here)), make_worker_(std::move(make_worker)), stop_(std::move(stop)) {}
  Workers(const Workers&) = delete;
  Workers& operator=(const Workers&) = delete;
  ~Workers();

  std::size_t limit() const { return limit_; }

  /// These are wanted, in this order, and all others are ended. If `chained`, each is only of use if those before it
  /// pass.
  void expect(const std::vector<CheckJob>& check_jobs, bool chained = true);
  /// Waits for it if the first errand has it, and else runs it.
  Verdict answer(const Query& query);

private:
  struct Job {
    CheckJob check_job;
    std::stop_source stop;
    std::vector<Verdict> verdicts;
    std::exception_ptr error;
    bool taken = false;
    bool over = false;
    bool failed = false;
  };

  void work(const Answer& answer);
  void carry_out(Job& job, const Answer& answer);
  void end_those_behind(const Job& job);
  std::optional<Verdict> await(const Query& query);

  std::size_t limit_;
  Answer here_;
  WorkerFactory make_worker_;
  std::stop_token stop_;
  std::vector<std::thread> threads_;

  std::mutex mutex_;  ///< For all below, and the jobs.
  std::condition_variable changed_;
  std::deque<std::shared_ptr<Job>> jobs_;
  std::size_t busy_ = 0;
  bool chained_ = true;
  bool closing_ = false;
};

}  // namespace fixwright
