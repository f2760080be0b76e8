#include "core/run/schedule.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <unordered_set>

namespace fixwright {
namespace {

Outcome outcome_for(const Catalog& catalog, FindingIndex index) {
  Outcome outcome;
  outcome.id = catalog.findings[index].id;
  outcome.title = catalog.findings[index].title;
  outcome.phase = catalog.phase_of(index);
  return outcome;
}

/// Phase by phase, in each phase's order. What the plan leaves out goes last, as it was chosen.
/// Where all go into one unit, group order does as well: it has the same order in each file, and stays in the cache.
std::vector<const Choice*> in_landing_order(const Catalog& catalog, const Selection& selection, bool one_unit) {
  std::vector<const Choice*> choice_of(catalog.findings.size());
  for (const auto& choice : selection.choices) choice_of[choice.finding] = &choice;
  std::vector<const Choice*> ordered;
  const auto take = [&](const FindingIndexes& findings) {
    for (const auto index : findings) {
      if (choice_of[index] != nullptr) ordered.push_back(choice_of[index]);
    }
  };
  if (one_unit) {
    std::ranges::for_each(catalog.plan.groups, take, &Group::findings);
  } else {
    std::ranges::for_each(catalog.plan.phases, take);
  }
  for (const auto& choice : selection.choices) {
    if (catalog.phase_of(choice.finding) == 0) ordered.push_back(&choice);
  }
  return ordered;
}

std::string unit_key(const Job& job, CommitStrategy strategy) {
  const auto& finding = *job.finding;
  if (strategy == CommitStrategy::per_phase) return std::to_string(job.outcome.phase);
  if (strategy == CommitStrategy::per_file) return finding.place.path;
  return finding.tool + ' ' + finding.rule_or_id();
}

}  // namespace

Schedule::Schedule(const Catalog& catalog, const Selection& selection, const Config& config, CommitStrategy strategy,
                   bool one_unit)
    : catalog_(catalog), selection_(selection), job_of_(catalog.findings.size()) {
  std::unordered_map<std::uint64_t, Job*> by_fix(selection.choices.size());
  for (const auto* choice : in_landing_order(catalog, selection, one_unit)) {
    const auto* option = choice->option;
    const bool has_edits = option != nullptr && !option->fix.empty();
    if (const auto leader = has_edits ? by_fix.find(fingerprint(option->fix)) : by_fix.end(); leader != by_fix.end()) {
      leader->second->twins.push_back({choice->finding, option->letter, true});
      job_of_[choice->finding] = leader->second;
      continue;
    }
    auto& job = jobs_.emplace_back(Job{.choice = choice,
                                       .finding = &catalog.findings[choice->finding],
                                       .outcome = outcome_for(catalog, choice->finding)});
    job_of_[choice->finding] = &job;
    job.outcome.option = choice->undoes ? "undo" : "manual";
    if (option == nullptr) continue;
    job.outcome.option.assign(1, option->letter);
    if (has_edits) by_fix[fingerprint(*(job.fix = &option->fix))] = &job;
    if (!option->worded()) continue;
    job.fixer = config.fixer_for(job.finding->rule, job.finding->files);
    worded_by_phase_[job.outcome.phase].push_back(&job);
  }
  find_twins(by_fix);
  cut_into_units(strategy, one_unit);
}

void Schedule::find_twins(std::unordered_map<std::uint64_t, Job*>& by_fix) {
  for (const auto& [index, refusal] : selection_.skipped) {
    if (refusal.code == Code::already_fixed || refusal.code == Code::dismissed) continue;
    for (const auto& option : catalog_.findings[index].options) {
      const auto leader = option.fix.empty() ? by_fix.end() : by_fix.find(fingerprint(option.fix));
      if (leader == by_fix.end()) continue;
      leader->second->twins.push_back({index, option.letter, false});
      break;
    }
  }
}

FindingIndexes Schedule::dependencies_of(const Job& job) const {
  auto dependencies = catalog_.plan.slots[job.choice->finding].dependencies;
  for (const auto& twin : job.twins)
    std::ranges::copy(catalog_.plan.slots[twin.finding].dependencies, std::back_inserter(dependencies));
  return dependencies;
}

void Schedule::cut_into_units(CommitStrategy strategy, bool one_unit) {
  if (one_unit) {
    auto& all = units_.emplace_back();
    for (auto& job : jobs_) all.push_back(&job);
    return;
  }
  const bool grouped = strategy != CommitStrategy::per_fix && strategy != CommitStrategy::none;
  std::unordered_map<std::string, std::size_t> open_unit;
  std::unordered_map<const Job*, std::size_t> unit_of;
  for (auto& job : jobs_) {
    if (!grouped) {
      units_.push_back({&job});
      continue;
    }
    auto& unit = open_unit.try_emplace(unit_key(job, strategy), units_.size()).first->second;
    // A fix never lands before what it depends on, even if that splits its rule or file into two commits.
    for (const auto dependency : dependencies_of(job)) {
      if (const auto earlier = unit_of.find(job_of_[dependency]); earlier != unit_of.end() && earlier->second > unit)
        unit = units_.size();
    }
    if (unit == units_.size()) units_.emplace_back();
    units_[unit].push_back(&job);
    unit_of[&job] = unit;
  }
}

std::optional<Refusal> Schedule::blocked(const Job& job) const {
  for (const auto dependency : dependencies_of(job)) {
    const auto* other = job_of_[dependency];
    if (other == nullptr || other == &job || !other->outcome.refusal) continue;
    if (other->outcome.failed() || other->outcome.refusal->code == Code::dependency_failed) {
      return Refusal{Code::dependency_failed,
                     fmt::format("it depends on {}, which was not fixed", catalog_.findings[dependency].id)};
    }
  }
  return std::nullopt;
}

Jobs Schedule::ready_with(Job& job) const {
  const auto is_done = [&](FindingIndex index) {
    return job_of_[index] == nullptr || job_of_[index]->is_settled() || !job_of_[index]->outcome.files.empty();
  };
  Jobs ready{&job};
  for (auto* other : worded_by_phase_.at(job.outcome.phase)) {
    if (other == &job || other->fix != nullptr || other->is_settled() || job.outcome.phase == 0 || blocked(*other))
      continue;
    const auto& slot = catalog_.plan.slots[other->choice->finding];
    if (std::ranges::all_of(slot.dependencies, is_done) &&
        std::ranges::all_of(slot.conflicts, is_done, &Conflict::with))
      ready.push_back(other);
  }
  return ready;
}

std::vector<Outcome> Schedule::outcomes() {
  std::vector<Outcome> outcomes;
  outcomes.reserve(selection_.choices.size() + selection_.skipped.size());
  std::unordered_set<FindingIndex> settled_as_twin;
  for (auto& job : jobs_) {
    const auto leader = outcomes.size();
    outcomes.push_back(std::move(job.outcome));
    for (const auto& twin : job.twins) {
      if (!twin.selected && outcomes[leader].refusal) continue;
      auto outcome = outcomes[leader];
      outcome.id = catalog_.findings[twin.finding].id;
      outcome.title = catalog_.findings[twin.finding].title;
      outcome.option.assign(1, twin.letter);
      outcome.diff.clear();
      outcomes.push_back(std::move(outcome));
      settled_as_twin.insert(twin.finding);
    }
  }
  for (const auto& [index, refusal] : selection_.skipped) {
    if (!settled_as_twin.contains(index)) outcomes.emplace_back(outcome_for(catalog_, index)).refusal = refusal;
  }
  return outcomes;
}

}  // namespace fixwright
