#include "core/run/schedule/schedule.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <unordered_map>
#include <unordered_set>

#include "core/config/command_directory.hpp"
#include "core/system/paths.hpp"

namespace fixwright {
namespace {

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

std::string unit_key(const Task& task, CommitStrategy strategy) {
  const auto& finding = *task.targets[0].finding;
  if (strategy == CommitStrategy::per_phase) return std::to_string(task.phase);
  if (strategy == CommitStrategy::per_file) return finding.place.path;
  return finding.tool + ' ' + finding.rule_or_id();
}

/// A group's ids and files must fit into the environment and the arguments of one command.
constexpr std::size_t max_group_size = 500;

class Scheduler {
public:
  Scheduler(const Catalog& catalog, const Config& config, Schedule& schedule)
      : catalog_(catalog), config_(config), schedule_(schedule), task_of_(catalog.findings.size()) {}

  /// Twins, which have one and the same fix, share a task. So do the findings of a fixer's group.
  void add(const Choice& choice) {
    const auto* option = choice.option;
    const bool has_edits = option != nullptr && !option->fix.empty();
    auto source = source_of(choice);
    const auto group = group_of(choice, source);
    Task* own = nullptr;
    auto& task = has_edits ? by_fix_[digest_of(option->fix)] : *(group.empty() ? &own : &by_group_[group]);
    if (!has_edits && task != nullptr && task->targets.size() == max_group_size) task = nullptr;
    // A twin lands with its task, and so would come before a prerequisite that lands later.
    const auto lands_later = [&](FindingIndex needed) {
      return task_of_[needed] != nullptr && task_of_[needed]->number > task->number;
    };
    if (task != nullptr && std::ranges::any_of(catalog_.plan.slots[choice.finding].dependencies, lands_later))
      task = nullptr;
    if (task == nullptr)
      task = &schedule_.tasks.emplace_back(Task{
          .source = std::move(source), .phase = catalog_.phase_of(choice.finding), .number = schedule_.tasks.size()});
    join(*task, choice.finding, option, &choice);
    task_of_[choice.finding] = task;
  }

  void add_if_twin(FindingIndex index) {
    for (const auto& option : catalog_.findings[index].options) {
      const auto task = option.fix.empty() ? by_fix_.end() : by_fix_.find(digest_of(option.fix));
      if (task != by_fix_.end()) return join(*task->second, index, &option, nullptr);
    }
  }

  /// A finding that is not selected holds nothing up.
  void link() {
    for (auto& task : schedule_.tasks) {
      const auto is_no_other_task = [&](FindingIndex index) {
        return task_of_[index] == nullptr || task_of_[index] == &task;
      };
      std::erase_if(task.dependencies, is_no_other_task);
      auto* call = std::get_if<Task::FixerCall>(&task.source);
      if (call == nullptr) continue;
      call->after = task.dependencies;
      for (const auto& target : task.targets) {
        for (const auto& conflict : catalog_.plan.slots[target.index].conflicts) call->after.push_back(conflict.with);
      }
      std::erase_if(call->after, is_no_other_task);
    }
  }

  void cut_into_units(CommitStrategy strategy, bool one_unit) {
    auto& units = schedule_.units;
    const bool grouped = strategy != CommitStrategy::per_fix && strategy != CommitStrategy::none;
    std::unordered_map<std::string, std::size_t> open_unit;
    std::unordered_map<const Task*, std::size_t> unit_of;
    for (const auto& task : schedule_.tasks) {
      if (one_unit || !grouped) {
        (one_unit && !units.empty() ? units[0] : units.emplace_back()).push_back(&task);
        continue;
      }
      auto& unit = open_unit.try_emplace(unit_key(task, strategy), units.size()).first->second;
      // A fix never lands before what it depends on, even if that splits its rule or file into two commits.
      for (const auto dependency : task.dependencies) {
        if (const auto earlier = unit_of.find(task_of_[dependency]); earlier != unit_of.end() && earlier->second > unit)
          unit = units.size();
      }
      if (unit == units.size()) units.emplace_back();
      units[unit].push_back(&task);
      unit_of[&task] = unit;
    }
  }

private:
  decltype(Task::source) source_of(const Choice& choice) const {
    if (choice.option == nullptr) return Task::OwnChanges{};
    const auto& finding = catalog_.findings[choice.finding];
    const auto* fixer = choice.option->is_prose_only() ? config_.fixer_for(finding.rule, finding.files) : nullptr;
    if (fixer != nullptr) return Task::FixerCall{fixer};
    return Task::Edits{choice.option};
  }

  /// Empty for a finding that gets a call of its own. One with dependencies does, since a group lands at its first.
  std::string group_of(const Choice& choice, const decltype(Task::source)& source) const {
    const auto* call = std::get_if<Task::FixerCall>(&source);
    const auto& finding = catalog_.findings[choice.finding];
    if (call == nullptr || call->fixer->group == Grouping::finding || !finding.place.resolved ||
        !catalog_.plan.slots[choice.finding].dependencies.empty())
      return {};
    const auto what =
        call->fixer->group == Grouping::file ? finding.place.path : finding.tool + ' ' + finding.rule_or_id();
    return call->fixer->name + '\n' + finding.review_or_empty().gate + '\n' + what;
  }

  /// The source that reported it, or for a saved report the one that has its tool's name, as `ruff` and
  /// `api:ruff` have. Of several, it is that of the file's own project.
  const Source* prover_of(const Finding& finding) const {
    const auto& scanned_by = catalog_.reports[finding.report].source;
    const Source* found = nullptr;
    for (const auto& each : config_.sources) {
      const bool fits = scanned_by.empty() ? same_name(tool_of_source(each.name), finding.tool) &&
                                                 is_within(each.cwd, finding.place.path)
                                           : each.name == scanned_by;
      if (fits && (found == nullptr || each.cwd.size() > found->cwd.size())) found = &each;
    }
    return found != nullptr && found->prove ? found : nullptr;
  }

  void join(Task& task, FindingIndex index, const Option* option, const Choice* choice) const {
    task.targets.push_back({&catalog_.findings[index], index, option, choice, prover_of(catalog_.findings[index])});
    std::ranges::copy(catalog_.plan.slots[index].dependencies, std::back_inserter(task.dependencies));
  }

  const Catalog& catalog_;
  const Config& config_;
  Schedule& schedule_;
  std::vector<Task*> task_of_;  ///< By finding; null for one that is not selected.
  std::unordered_map<std::uint64_t, Task*> by_fix_{task_of_.size()};
  std::unordered_map<std::string, Task*> by_group_;
};

}  // namespace

Schedule make_schedule(const Catalog& catalog, const Selection& selection, const Workspace& workspace,
                       CommitStrategy strategy, bool one_unit) {
  Schedule schedule{.findings = catalog.findings, .policy = selection.policy};
  Scheduler scheduler(catalog, workspace.config, schedule);
  for (const auto* choice : in_landing_order(catalog, selection, one_unit)) scheduler.add(*choice);
  for (const auto& [index, refusal] : selection.skipped) {
    if (refusal.code != Code::already_fixed && refusal.code != Code::dismissed) scheduler.add_if_twin(index);
  }
  scheduler.link();
  scheduler.cut_into_units(strategy, one_unit);
  for (const auto& report : catalog.reports) {
    if (!report.evaluation) continue;
    for (const auto& path : {report.evaluation->contract, report.evaluation->progress,
                             path_below(workspace.root, report.path).value_or("")})
      schedule.evaluation_files.push_back(path);
  }
  return schedule;
}

}  // namespace fixwright
