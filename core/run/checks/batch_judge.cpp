#include "core/run/checks/batch_judge.hpp"

#include <algorithm>

namespace fixwright {

std::vector<const Ending*> BatchJudge::fixes_of_first(std::size_t count) const {
  std::vector<const Ending*> fixes;
  for (std::size_t i = 0; i < count; ++i) std::ranges::copy(stack_.candidates()[i].taken(), std::back_inserter(fixes));
  return fixes;
}

std::optional<Refusal> BatchJudge::check_first(std::size_t count, Ruling& ruling, Checker::Care care) {
  const auto fixes = fixes_of_first(count);
  const auto step = [&] {
    show_("checking " + counted(fixes.size(), "fix", "fixes"));
    return stack_.step_over(count);
  };
  auto shown = checker_.check(fixes, step, CheckMode::batch, care);
  if (!shown) return shown.refusal();
  ruling.shown = std::move(*shown);
  return std::nullopt;
}

void BatchJudge::probe(std::size_t count, Bisection& search, Ruling& ruling, Checker::Care care) {
  auto failure = check_first(count, ruling, care);
  search.note(count, failure.has_value());
  if (failure) ruling.refusal = std::move(failure);
}

void BatchJudge::look_ahead(Bisection search, std::map<std::size_t, Errand>& errands) {
  if (workers_.limit() == 1) return;
  std::vector<Errand> wanted;
  while (!search.is_over() && wanted.size() < workers_.limit()) {
    const auto count = search.next();
    auto& errand = errands[count];
    if (!errand)
      errand = std::make_shared<const std::vector<Query>>(checker_.queries(
          fixes_of_first(count), [&] { return stack_.step_over(count); }, CheckMode::batch));
    wanted.push_back(errand);
    search.note(count, false);
  }
  workers_.expect(wanted);
}

Bisection BatchJudge::search_from_hints(std::size_t failing, Ruling& ruling) {
  NamedFiles named(*ruling.refusal, checks_);
  std::vector<std::size_t> suspects;
  for (std::size_t count = 1; count <= failing; ++count) {
    if (std::ranges::any_of(stack_.candidates()[count - 1].taken(),
                            [&](const Ending* fix) { return named.has_any(fix->files); }))
      suspects.push_back(count);
  }
  Bisection search(0, failing, std::move(suspects));
  // A file that is still named without its fix puts that presumption in doubt.
  for (const auto& [task, files, below] : presumed_) {
    if (below < search.failing() && named.has_any(files)) probe(below, search, ruling, Checker::Care::hasty);
  }
  return search;
}

void BatchJudge::find_culprit(std::size_t failing, Ruling& ruling, bool may_presume) {
  // Nothing lands while one is open, and so a run that is stopped would keep nothing.
  constexpr std::size_t max_presumed = 2;
  workers_.expect({});
  auto search = search_from_hints(failing, ruling);
  if (search.starts_at_suspect()) probe(search.next(), search, ruling, Checker::Care::hasty);
  const auto fixes = stack_.candidates()[search.failing() - 1].taken();
  ruling.is_presumed = may_presume && presumed_.size() < max_presumed && has_one_culprit(*ruling.refusal) &&
                       search.passing() == 0 && !search.is_over() && search.ends_at_suspect() && fixes.size() == 1 &&
                       NamedFiles(*ruling.refusal, checks_).has_any(fixes[0]->files);
  if (!ruling.is_presumed && has_one_culprit(*ruling.refusal)) {
    // Its verdict is known, so this only asks how the tree fares without the fixes.
    Ruling unused;
    if (auto failure = check_first(search.failing(), unused, Checker::Care::full)) ruling.refusal = std::move(failure);
    std::map<std::size_t, Errand> errands;
    while (!search.is_over() && has_one_culprit(*ruling.refusal)) {
      look_ahead(search, errands);
      probe(search.next(), search, ruling, Checker::Care::full);
    }
    workers_.expect({});
  }
  ruling.kept = search.failing() - 1;
}

std::size_t BatchJudge::likeliest_to_fail() const {
  const auto was_acquitted = [&](const Ending* fix) { return std::ranges::count(acquitted_, fix->task) > 0; };
  for (std::size_t count = 1; count < stack_.size() && !acquitted_.empty(); ++count) {
    if (std::ranges::any_of(stack_.candidates()[count - 1].taken(), was_acquitted)) return count;
  }
  return stack_.size();
}

BatchJudge::Ruling BatchJudge::rule(bool may_presume) {
  Ruling ruling{.kept = stack_.size()};
  auto count = likeliest_to_fail();
  ruling.refusal = check_first(count, ruling, Checker::Care::hasty);
  if (!ruling.refusal && count < stack_.size()) {
    count = stack_.size();
    ruling.shown.clear();
    ruling.refusal = check_first(count, ruling, Checker::Care::hasty);
  }
  if (ruling.refusal && has_one_culprit(*ruling.refusal)) find_culprit(count, ruling, may_presume);
  if (ruling.refusal && !has_one_culprit(*ruling.refusal)) ruling.kept = 0;

  for (; !presumed_.empty() && presumed_.back().below > ruling.kept; presumed_.pop_back())
    ruling.acquitted.push_back(presumed_.back().task);
  acquitted_ = ruling.acquitted;
  if (ruling.is_presumed) {
    const auto& fix = *stack_.candidates()[ruling.kept].taken()[0];
    presumed_.push_back({fix.task, fix.files, ruling.kept});
  } else {
    presumed_.clear();
  }
  return ruling;
}

}  // namespace fixwright
