#pragma once

#include <optional>
#include <string>

#include "core/run/preparer.hpp"

namespace fixwright {

/// Takes a schedule unit by unit: prepares candidates, runs batch checks on them, and publishes them.
/// When a batch check or the user gets in the way, it goes back and prepares the affected units again.
class Pipeline {
public:
  Pipeline(RunContext& run, std::optional<Identity> identity);

  /// Afterwards each job has landed or is refused.
  void land();
  const Strings& commits() const { return commits_; }

private:
  void advance();
  bool is_due() const;
  /// Checks and publishes all candidates, or as many as pass.
  void settle();
  /// Drops the first candidate that fails a batch check, and those after it. Gives the unit to go on from.
  std::optional<std::size_t> drop_failing();
  /// False if it did not land, and the run has been turned back or halted.
  bool publish_one(const Candidate& candidate);
  /// Made on another thread, while the objects and files are written.
  std::future<Ledger::Addition> records_for(const Jobs& jobs);
  void go_back_to(std::size_t unit);

  RunContext& run_;
  Preparer preparer_;
  bool has_batch_checks_;
  bool has_post_commit_;
  std::size_t next_unit_ = 0;
  /// A unit that failed a batch check as a whole. Its jobs are told apart with all checks.
  std::optional<std::size_t> suspect_unit_;
  std::optional<Refusal> halt_;
  int times_outdated_ = 0;
  double published_at_;
  Strings commits_;
};

}  // namespace fixwright
