#pragma once

#include <deque>
#include <unordered_map>
#include <vector>

#include "core/run/job.hpp"

namespace fixwright {

/// A run's jobs in the order in which they land, cut into units: one for each commit.
class Schedule {
public:
  /// With `one_unit`, all jobs go together whatever the strategy.
  Schedule(const Catalog& catalog, const Selection& selection, const Config& config, CommitStrategy strategy,
           bool one_unit);

  std::deque<Job>& jobs() { return jobs_; }
  const std::vector<Jobs>& units() const { return units_; }

  /// The refusal for a job whose dependency has failed.
  std::optional<Refusal> blocked(const Job& job) const;
  /// The worded jobs of the same phase whose fixers can start now, `job` first.
  Jobs ready_with(Job& job) const;

  /// One outcome for each finding of the selection.
  std::vector<Outcome> outcomes();

private:
  void find_twins(std::unordered_map<std::uint64_t, Job*>& by_fix);
  void cut_into_units(CommitStrategy strategy, bool one_unit);
  FindingIndexes dependencies_of(const Job& job) const;

  const Catalog& catalog_;
  const Selection& selection_;
  std::deque<Job> jobs_;
  std::vector<Job*> job_of_;  ///< By finding; null for one that is not selected.
  std::unordered_map<std::size_t, Jobs> worded_by_phase_;
  std::vector<Jobs> units_;
};

}  // namespace fixwright
