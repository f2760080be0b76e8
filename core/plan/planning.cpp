#include "core/plan/planning.hpp"

#include <boost/container/small_vector.hpp>
#include <boost/unordered/unordered_flat_map.hpp>
#include <fmt/core.h>

#include <algorithm>

#include "core/plan/edit_map.hpp"
#include "core/plan/groups.hpp"

namespace fixwright {
namespace {

/// Adds findings to phases. It finds the earliest phase with room in nearly constant time, however many are full.
///
/// Phase numbers count from 1 and indexes from 0, so the number `after` is also the index of the phase that follows it.
/// With an `after` of 0, the finding may join the first phase.
class Phases {
public:
  Phases(std::vector<FindingIndexes>& phases, std::size_t capacity) : phases_(phases), capacity_(capacity) {}

  /// Adds the finding to the earliest phase after phase `after` that has room, and returns the number of that phase.
  std::size_t add(FindingIndex finding, std::size_t after) {
    auto index = after;
    while (index < next_to_try_.size() && next_to_try_[index] != index) {
      // Skipping a step of the chain keeps later searches short.
      const auto next = next_to_try_[index];
      if (next < next_to_try_.size()) next_to_try_[index] = next_to_try_[next];
      index = next;
    }
    add_uncounted(finding, index);
    if (++counts_[index] == capacity_) next_to_try_[index] = index + 1;
    return index + 1;
  }

  /// Adds the finding to the phase right after `after`, without counting it towards the capacity.
  std::size_t add_uncounted(FindingIndex finding, std::size_t after) {
    if (after == phases_.size()) {
      phases_.emplace_back();
      next_to_try_.push_back(after);
      counts_.push_back(0);
    }
    phases_[after].push_back(finding);
    return after + 1;
  }

  /// Adds the finding to a new last phase, which no other finding may join.
  std::size_t add_alone(FindingIndex finding) {
    const auto number = add(finding, phases_.size());
    next_to_try_.back() = number;
    return number;
  }

private:
  std::vector<FindingIndexes>& phases_;
  std::size_t capacity_;
  std::vector<std::size_t> counts_;
  std::vector<std::size_t> next_to_try_;  ///< A full phase points to a later one to try, and any other to itself.
};

class PhaseAssigner {
public:
  PhaseAssigner(const Catalog& catalog, std::size_t max_parallel, const ImportLinks& imports, Plan& plan)
      : catalog_(catalog),
        imports_(imports),
        plan_(plan),
        phases_(plan.phases, max_parallel),
        last_in_conflict_(catalog.findings.size(), SIZE_MAX) {}

  /// Assigns a phase by the ranges of the edits. All calls must precede those of `add_by_files`, which takes the
  /// findings that this skips: those that are not plain edits, and those with a dependency that has no phase yet.
  void try_by_ranges(FindingIndex index) {
    const auto& finding = catalog_.findings[index];
    auto& slot = plan_.slots.edit(index);
    const auto is_waiting = [&](FindingIndex other) {
      return plan_.slots[other].phase == 0 && is_planned(catalog_.findings[other]);
    };
    if (!has_only_edits(finding) || std::ranges::any_of(slot.dependencies, is_waiting)) return;
    for (const auto other : edits_.clashing_with(finding)) slot.conflicts.push_back({other, {}});
    slot.phase = phases_.add_uncounted(index, last_phase_before(slot));
    edits_.add(finding, index);
    for (const auto& file : finding.files()) {
      auto& latest = latest_in_.try_emplace(file, index).first->second;
      if (plan_.slots[latest].phase <= slot.phase) latest = index;
    }
  }

  /// Assigns a phase after those of the earlier findings in the same files, and in the files that imports link to them.
  void add_by_files(FindingIndex index) {
    const auto& finding = catalog_.findings[index];
    auto& slot = plan_.slots.edit(index);
    boost::container::small_vector<std::string_view, 2> files(finding.files().begin(), finding.files().end());
    if (finding.path_problem()) files.emplace_back(finding.place.path);
    const auto conflict_with_latest_in = [&](std::string_view file, const std::string& reason) {
      const auto earlier = latest_in_.find(file);
      if (earlier == latest_in_.end() || last_in_conflict_[earlier->second] == index) return;
      last_in_conflict_[earlier->second] = index;
      slot.conflicts.push_back({earlier->second, reason});
    };
    for (const auto file : files) conflict_with_latest_in(file, {});
    for (const auto file : files) {
      const auto links = imports_.find(file);
      if (links == imports_.end()) continue;
      for (const auto& link : links->second) conflict_with_latest_in(link.other, link.reason);
    }
    slot.phase = files.empty() ? phases_.add_alone(index) : phases_.add(index, last_phase_before(slot));
    for (const auto file : files) latest_in_[file] = index;
  }

private:
  std::size_t last_phase_before(const Slot& slot) const {
    std::size_t last = 0;
    for (const auto& conflict : slot.conflicts) last = std::max(last, plan_.slots[conflict.with].phase);
    for (const auto dependency : slot.dependencies) last = std::max(last, plan_.slots[dependency].phase);
    return last;
  }

  const Catalog& catalog_;
  const ImportLinks& imports_;
  Plan& plan_;
  Phases phases_;
  EditMap edits_;
  /// For each file, the finding in the latest phase that touches it.
  boost::unordered_flat_map<std::string_view, FindingIndex> latest_in_;
  /// For each finding, the last one that recorded a conflict with it. This keeps a conflict from being listed twice.
  FindingIndexes last_in_conflict_;
};

void assign_phases(const Catalog& catalog, std::size_t max_parallel, const ImportLinks& imports, bool by_ranges,
                   Plan& plan) {
  PhaseAssigner assigner(catalog, max_parallel, imports, plan);
  if (by_ranges) {
    for (const auto& group : plan.groups) {
      for (const auto index : group.findings) assigner.try_by_ranges(index);
    }
  }
  for (const auto& group : plan.groups) {
    for (const auto index : group.findings) {
      if (plan.slots[index].phase == 0) assigner.add_by_files(index);
    }
  }
}

}  // namespace

bool is_planned(const Finding& finding) {
  if (finding.severity == Severity::info) return false;
  return finding.review ? !finding.review->skip : !finding.options.empty();
}

Plan make_plan(const Catalog& catalog, std::size_t max_parallel, const ImportLinks& imports, bool by_ranges,
               const Warn& warn) {
  Plan plan{.slots = Slots(catalog.findings.size())};
  FindingIndexes members;
  Strings unknown;
  for (FindingIndex i = 0; i < catalog.findings.size(); ++i) {
    const auto& finding = catalog.findings[i];
    if (is_planned(finding)) members.push_back(i);
    for (const auto& id : finding.dependencies()) {
      if (const auto dependency = catalog.find(id)) {
        plan.slots.edit(i).dependencies.push_back(*dependency);
      } else {
        unknown.push_back(fmt::format("{} on {}", finding.id, id));
      }
    }
  }
  FindingIndexes cyclic;
  if (!members.empty()) {
    plan.groups = group_findings(catalog.findings, plan.slots, members, cyclic);
    assign_phases(catalog, max_parallel, imports, by_ranges, plan);
  }
  if (!unknown.empty())
    warn(fmt::format("dependencies on unknown findings are ignored: {}.", first_few(std::move(unknown))));
  Strings ids;
  for (const auto index : cyclic) ids.push_back(catalog.findings[index].id);
  if (!ids.empty()) {
    warn(fmt::format("these findings are in a dependency cycle or depend on one, so they go last in their groups: {}.",
                     first_few(std::move(ids))));
  }
  return plan;
}

Plan narrow_plan(const Catalog& catalog, const FindingIndexes& findings) {
  FindingIndexes members;
  std::ranges::copy_if(findings, std::back_inserter(members),
                       [&](FindingIndex index) { return catalog.phase_of(index) > 0; });
  auto plan = catalog.plan;
  FindingIndexes cyclic;
  plan.groups = group_findings(catalog.findings, plan.slots, members, cyclic);
  for (auto& phase : plan.phases)
    std::erase_if(phase, [&](FindingIndex index) { return !std::ranges::binary_search(members, index); });
  return plan;
}

std::size_t planned_count(const Plan& plan) {
  std::size_t count = 0;
  for (const auto& group : plan.groups) count += group.findings.size();
  return count;
}

bool is_quick_path(const Plan& plan) {
  constexpr std::size_t max_quick_findings = 5;
  return plan.groups.size() <= 1 && planned_count(plan) <= max_quick_findings;
}

}  // namespace fixwright
