#pragma once

#include <condition_variable>
#include <future>
#include <list>
#include <mutex>

#include "core/config/config.hpp"

namespace fixwright {

/// Returns whether two sources could disturb each other: they write the same report file, or both use a tool that
/// keeps a lock or a build directory.
bool must_run_in_turn(const Source& one, const Source& other);

/// Returns whether the source may run in one checkout while it is running in another.
bool may_run_twice_at_once(const Config& config, const Source& source);

/// Runs sources on other threads, as many at once as the config's `scan_jobs` allows. Sources that must run in turn do
/// so in the order in which they were started. This object must outlive the futures that it returns.
class SourceJobs {
public:
  explicit SourceJobs(const Config& config);

  /// Calls `work`, which runs `source`, as soon as it may.
  auto start(const Source& source, auto work) {
    return std::async(std::launch::async, [this, job = add(source), work = std::move(work)] {
      const Running running(*this, job);
      return work();
    });
  }

  /// Calls `work`, which runs `source`, on this thread once it is that source's turn.
  auto run(const Source& source, const auto& work) {
    const Running running(*this, add(source));
    return work();
  }

private:
  using Queue = std::list<const Source*>;

  /// Waits until a job may run, and takes it out of the queue when it has ended.
  class Running {
  public:
    Running(SourceJobs& jobs, Queue::iterator job);
    Running(const Running&) = delete;
    Running& operator=(const Running&) = delete;
    ~Running();

  private:
    SourceJobs& jobs_;
    Queue::iterator job_;
  };

  Queue::iterator add(const Source& source);
  bool may_run(Queue::iterator job);

  std::size_t limit_;
  std::mutex mutex_;
  std::condition_variable job_ended_;
  Queue unfinished_;
};

}  // namespace fixwright
