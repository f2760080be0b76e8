#include "core/run/checks/batch_bisector.hpp"

#include <algorithm>

namespace fixwright {

std::vector<const TaskResult*> BatchBisector::fixes_of_first(std::size_t count) const {
  std::vector<const TaskResult*> fixes;
  for (std::size_t i = 0; i < count; ++i) std::ranges::copy(stack_.candidates()[i].taken(), std::back_inserter(fixes));
  return fixes;
}

std::optional<Refusal> BatchBisector::check_first(std::size_t count, BatchResult& batch, Checker::Care care) {
  const auto fixes = fixes_of_first(count);
  const auto step = [&] {
    show_("checking " + counted(fixes.size(), "fix", "fixes"));
    return stack_.step_over(count);
  };
  auto shown = checker_.check(fixes, step, CheckMode::batch, care);
  if (!shown) return shown.refusal();
  batch.shown = std::move(*shown);
  return std::nullopt;
}

void BatchBisector::probe(std::size_t count, Bisection& search, BatchResult& batch, Checker::Care care) {
  auto failure = check_first(count, batch, care);
  search.note(count, failure.has_value());
  if (failure) batch.refusal = std::move(failure);
}

void BatchBisector::look_ahead(Bisection search, std::map<std::size_t, CheckJob>& check_jobs) {
  if (workers_.limit() == 1) return;
  std::vector<CheckJob> wanted;
  while (!search.is_over() && wanted.size() < workers_.limit()) {
    const auto count = search.next();
    auto& check_job = check_jobs[count];
    if (!check_job)
      check_job = std::make_shared<const std::vector<Query>>(checker_.queries(
          fixes_of_first(count), [&] { return stack_.step_over(count); }, CheckMode::batch));
    wanted.push_back(check_job);
    search.note(count, false);
  }
  workers_.expect(wanted);
}

Bisection BatchBisector::search_from_hints(std::size_t failing, BatchResult& batch) {
  NamedFiles named(*batch.refusal, checks_);
  std::vector<std::size_t> suspects;
  for (std::size_t count = 1; count <= failing; ++count) {
    if (std::ranges::any_of(stack_.candidates()[count - 1].taken(),
                            [&](const TaskResult* fix) { return named.has_any(fix->files); }))
      suspects.push_back(count);
  }
  Bisection search(0, failing, std::move(suspects));
  // A file that is still named without its fix puts that presumption in doubt.
  for (const auto& [task, files, below] : presumed_) {
    if (below < search.failing() && named.has_any(files)) probe(below, search, batch, Checker::Care::hasty);
  }
  return search;
}

void BatchBisector::find_culprit(std::size_t failing, BatchResult& batch, bool may_presume) {
  // Nothing lands while one is open, and so a run that is stopped would keep nothing.
  constexpr std::size_t max_presumed = 2;
  workers_.expect({});
  auto search = search_from_hints(failing, batch);
  if (search.starts_at_suspect()) probe(search.next(), search, batch, Checker::Care::hasty);
  const auto fixes = stack_.candidates()[search.failing() - 1].taken();
  batch.is_presumed = may_presume && presumed_.size() < max_presumed && has_one_culprit(*batch.refusal) &&
                      search.passing() == 0 && !search.is_over() && search.ends_at_suspect() && fixes.size() == 1 &&
                      NamedFiles(*batch.refusal, checks_).has_any(fixes[0]->files);
  if (!batch.is_presumed && has_one_culprit(*batch.refusal)) {
    // Its verdict is known, so this only asks how the tree fares without the fixes.
    BatchResult unused;
    if (auto failure = check_first(search.failing(), unused, Checker::Care::full)) batch.refusal = std::move(failure);
    std::map<std::size_t, CheckJob> check_jobs;
    while (!search.is_over() && has_one_culprit(*batch.refusal)) {
      look_ahead(search, check_jobs);
      probe(search.next(), search, batch, Checker::Care::full);
    }
    workers_.expect({});
  }
  batch.kept = search.failing() - 1;
}

std::size_t BatchBisector::likeliest_to_fail() const {
  const auto was_cleared = [&](const TaskResult* fix) { return std::ranges::count(cleared_, fix->task) > 0; };
  for (std::size_t count = 1; count < stack_.size() && !cleared_.empty(); ++count) {
    if (std::ranges::any_of(stack_.candidates()[count - 1].taken(), was_cleared)) return count;
  }
  return stack_.size();
}

BatchBisector::BatchResult BatchBisector::rule(bool may_presume) {
  BatchResult batch{.kept = stack_.size()};
  auto count = likeliest_to_fail();
  batch.refusal = check_first(count, batch, Checker::Care::hasty);
  if (!batch.refusal && count < stack_.size()) {
    count = stack_.size();
    batch.shown.clear();
    batch.refusal = check_first(count, batch, Checker::Care::hasty);
  }
  if (batch.refusal && has_one_culprit(*batch.refusal)) find_culprit(count, batch, may_presume);
  if (batch.refusal && !has_one_culprit(*batch.refusal)) batch.kept = 0;

  for (; !presumed_.empty() && presumed_.back().below > batch.kept; presumed_.pop_back())
    batch.cleared.push_back(presumed_.back().task);
  cleared_ = batch.cleared;
  if (batch.is_presumed) {
    const auto& fix = *stack_.candidates()[batch.kept].taken()[0];
    presumed_.push_back({fix.task, fix.files, batch.kept});
  } else {
    presumed_.clear();
  }
  return batch;
}

}  // namespace fixwright
