#pragma once

#include <deque>
#include <optional>
#include <stop_token>

#include "core/locate/tracker.hpp"
#include "core/run/run.hpp"
#include "core/run/schedule.hpp"
#include "core/run/workbench.hpp"

namespace fixwright {

/// What the stages of one run share.
struct RunContext {
  Project& project;
  const Catalog& catalog;
  const Selection& selection;
  const RunOptions& options;
  Host& host;
  std::stop_token stop;

  Schedule schedule;
  Workbench bench{project, host};
  std::optional<Tracker> tracker{std::in_place, project, catalog};
  std::size_t done = 0;
  /// Otherwise commits gather for a moment, since publishing costs more than making one.
  bool publishes_each_commit = false;

  /// Whether the fixes are meant for commits, be it only in a preview.
  bool committing() const { return options.strategy != CommitStrategy::none; }

  void refuse(Job& job, Refusal refusal) const {
    if (!refusal.output.empty())
      refusal.log = project.state().keep_log(job.finding->id, std::exchange(refusal.output, {}));
    job.outcome.refusal = std::move(refusal);
  }
  void refuse(const Jobs& jobs, Refusal refusal) const {
    for (auto* job : jobs) {
      refuse(*job, std::move(refusal));
      refusal = job->outcome.refusal.value();
    }
  }
  void show(std::string activity) {
    host.show({done, schedule.jobs().size(), std::move(activity), !project.config().has_batch_checks()});
  }
};

}  // namespace fixwright
