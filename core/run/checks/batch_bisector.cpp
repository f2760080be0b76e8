#include "core/run/checks/batch_bisector.hpp"

#include <algorithm>

namespace fixwright {

std::vector<const TaskResult*> BatchBisector::fixes_of_first(std::size_t count) const {
  std::vector<const TaskResult*> fixes;
  for (std::size_t i = 0; i < count; ++i) std::ranges::copy(stack_.candidates()[i].fixes(), std::back_inserter(fixes));
  return fixes;
}

std::optional<Refusal> BatchBisector::check_first(std::size_t count, BatchResult& batch,
                                                  Checker::OnFailure on_failure) {
  const auto fixes = fixes_of_first(count);
  const auto make_trees = [&] {
    show_("checking " + counted(fixes.size(), "fix", "fixes"));
    return stack_.before_and_after_first(count);
  };
  auto statuses = checker_.check(fixes, make_trees, CheckMode::batch, on_failure);
  if (!statuses) return statuses.refusal();
  batch.statuses = std::move(*statuses);
  return std::nullopt;
}

void BatchBisector::probe(std::size_t count, Bisection& search, BatchResult& batch, Checker::OnFailure on_failure) {
  auto failure = check_first(count, batch, on_failure);
  search.record(count, failure.has_value());
  if (failure) batch.refusal = std::move(failure);
}

void BatchBisector::look_ahead(Bisection search, std::map<std::size_t, CheckJob>& check_jobs) {
  if (workers_.limit() == 1) return;
  std::vector<CheckJob> wanted;
  while (!search.is_over() && wanted.size() < workers_.limit()) {
    const auto count = search.next();
    auto& check_job = check_jobs[count];
    if (!check_job) {
      check_job = std::make_shared<const std::vector<Query>>(checker_.queries(
          fixes_of_first(count), [&] { return stack_.before_and_after_first(count); }, CheckMode::batch));
    }
    wanted.push_back(check_job);
    search.record(count, false);
  }
  workers_.expect(wanted);
}

Bisection BatchBisector::start_search(std::size_t failing, BatchResult& batch) {
  NamedFiles named(*batch.refusal, checks_);
  const auto is_named = [&](const TaskResult* fix) { return named.has_any(fix->files); };
  std::vector<std::size_t> suspects;
  for (std::size_t count = 1; count <= failing; ++count) {
    if (std::ranges::any_of(stack_.candidates()[count - 1].fixes(), is_named)) suspects.push_back(count);
  }
  Bisection search(0, failing, std::move(suspects));
  // If the output still names the file of a provisionally rejected fix, the real cause may be below that fix.
  for (const auto& [task, files, below] : suspects_) {
    if (below < search.failing() && named.has_any(files))
      probe(below, search, batch, Checker::OnFailure::skip_baseline_run);
  }
  return search;
}

bool BatchBisector::can_reject_provisionally(const Bisection& search, const Refusal& refusal) const {
  // Nothing is published while a rejection is provisional. Without a limit, an interrupted run could lose all its work.
  constexpr std::size_t max_suspects = 2;
  if (suspects_.size() >= max_suspects || !can_blame_one_fix(refusal)) return false;
  const bool only_confirmation_remains = search.passing() == 0 && !search.is_over() && search.ends_at_suspect();
  if (!only_confirmation_remains) return false;
  const auto fixes = stack_.candidates()[search.failing() - 1].fixes();
  return fixes.size() == 1 && NamedFiles(refusal, checks_).has_any(fixes[0]->files);
}

void BatchBisector::finish_search(Bisection& search, BatchResult& batch) {
  // The failing verdict is cached, so this only adds the baseline run that was skipped.
  BatchResult unused;
  if (auto failure = check_first(search.failing(), unused, Checker::OnFailure::run_baseline))
    batch.refusal = std::move(failure);

  std::map<std::size_t, CheckJob> check_jobs;
  while (!search.is_over() && can_blame_one_fix(*batch.refusal)) {
    look_ahead(search, check_jobs);
    probe(search.next(), search, batch, Checker::OnFailure::run_baseline);
  }
  workers_.expect({});
}

void BatchBisector::find_first_failing(std::size_t failing, BatchResult& batch, bool another_batch_can_follow) {
  workers_.expect({});
  auto search = start_search(failing, batch);
  if (search.starts_at_suspect()) probe(search.next(), search, batch, Checker::OnFailure::skip_baseline_run);
  batch.is_provisional = another_batch_can_follow && can_reject_provisionally(search, *batch.refusal);
  if (!batch.is_provisional && can_blame_one_fix(*batch.refusal)) finish_search(search, batch);
  batch.kept = search.failing() - 1;
}

std::size_t BatchBisector::likeliest_to_fail() const {
  const auto was_cleared = [&](const TaskResult* fix) { return std::ranges::count(cleared_, fix->task) > 0; };
  for (std::size_t count = 1; count < stack_.size() && !cleared_.empty(); ++count) {
    if (std::ranges::any_of(stack_.candidates()[count - 1].fixes(), was_cleared)) return count;
  }
  return stack_.size();
}

void BatchBisector::update_suspects(BatchResult& batch) {
  while (!suspects_.empty() && suspects_.back().candidates_below > batch.kept) {
    batch.cleared.push_back(suspects_.back().task);
    suspects_.pop_back();
  }
  cleared_ = batch.cleared;
  if (batch.is_provisional) {
    const auto& fix = *stack_.candidates()[batch.kept].fixes()[0];
    suspects_.push_back({fix.task, fix.files, batch.kept});
  } else {
    // The kept candidates have passed, which confirms the remaining rejections.
    suspects_.clear();
  }
}

BatchBisector::BatchResult BatchBisector::check_stack(bool another_batch_can_follow) {
  BatchResult batch{.kept = stack_.size()};
  auto count = likeliest_to_fail();
  batch.refusal = check_first(count, batch, Checker::OnFailure::skip_baseline_run);
  if (!batch.refusal && count < stack_.size()) {
    count = stack_.size();
    batch.statuses.clear();
    batch.refusal = check_first(count, batch, Checker::OnFailure::skip_baseline_run);
  }
  if (batch.refusal && can_blame_one_fix(*batch.refusal)) find_first_failing(count, batch, another_batch_can_follow);
  if (batch.refusal && !can_blame_one_fix(*batch.refusal)) batch.kept = 0;
  update_suspects(batch);
  return batch;
}

}  // namespace fixwright
