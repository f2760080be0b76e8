#include "core/run/schedule/schedule.hpp"

#include <boost/unordered/unordered_flat_map.hpp>

#include <algorithm>
#include <unordered_map>

#include "core/config/command_directory.hpp"
#include "core/system/paths.hpp"

namespace fixwright {
namespace {

/// Returns the choices phase by phase, and then those that the plan leaves out, in the order in which they were made.
std::vector<const Choice*> in_landing_order(const Catalog& catalog, const Selection& selection, UnitSize unit_size) {
  std::vector<const Choice*> choice_of(catalog.findings.size());
  for (const auto& choice : selection.choices) choice_of[choice.finding] = &choice;
  std::vector<const Choice*> ordered;
  const auto add = [&](const FindingIndexes& findings) {
    for (const auto index : findings) {
      if (choice_of[index] != nullptr) ordered.push_back(choice_of[index]);
    }
  };
  if (unit_size == UnitSize::whole_run) {
    // Groups have the same order within each file as phases do, and going file by file suits the processor's cache.
    for (const auto& group : catalog.plan.groups) add(group.findings);
  } else {
    for (const auto& phase : catalog.plan.phases) add(phase);
  }
  for (const auto& choice : selection.choices) {
    if (catalog.phase_of(choice.finding) == 0) ordered.push_back(&choice);
  }
  return ordered;
}

std::string rule_key(const Finding& finding) {
  return finding.tool.str() + ' ' + finding.rule_or_id();
}

/// Tasks with equal keys share a unit.
std::string unit_key(const Task& task, UnitSize unit_size) {
  const auto& finding = *task.targets[0].finding;
  if (unit_size == UnitSize::phase) return std::to_string(task.phase);
  if (unit_size == UnitSize::fixup)
    return task.fixup_subject.empty() ? std::to_string(task.number) : task.fixup_subject;
  if (unit_size == UnitSize::file) return finding.place.path;
  return rule_key(finding);
}

class Scheduler {
public:
  Scheduler(const Catalog& catalog, const Config& config, Schedule& schedule)
      : catalog_(catalog), config_(config), schedule_(schedule), task_of_(catalog.findings.size()) {}

  /// Findings with one and the same fix share a task, and so do the findings of a fixer's group.
  void add(const Choice& choice) {
    auto source = source_of(choice);
    auto* const shared = shared_task_slot(choice, source);
    auto* task = shared != nullptr ? *shared : nullptr;
    if (task == nullptr || !can_join(*task, choice)) {
      task = &schedule_.tasks.emplace_back(Task{
          .source = std::move(source), .phase = catalog_.phase_of(choice.finding), .number = schedule_.tasks.size()});
    }
    if (shared != nullptr) *shared = task;
    add_target(*task, choice.finding, choice.option, &choice);
    task_of_[choice.finding] = task;
  }

  /// A finding that was not selected is still fixed if it has the same fix as one that was.
  void add_if_duplicate_fix(FindingIndex index) {
    for (const auto& option : catalog_.findings[index].options) {
      if (option.fix.empty()) continue;
      const auto task = by_fix_.find(digest_of(option.fix));
      if (task == by_fix_.end()) continue;
      add_target(*task->second, index, &option, nullptr);
      return;
    }
  }

  /// Keeps only the dependencies on other tasks, since a finding that is not selected holds nothing up.
  void link_tasks() {
    for (auto& task : schedule_.tasks) {
      const auto is_in_no_other_task = [&](FindingIndex index) {
        return task_of_[index] == nullptr || task_of_[index] == &task;
      };
      std::erase_if(task.dependencies, is_in_no_other_task);
      auto* call = std::get_if<Task::FixerCall>(&task.source);
      if (call == nullptr) continue;
      call->after = task.dependencies;
      for (const auto& target : task.targets) {
        for (const auto& conflict : catalog_.plan.slots[target.index].conflicts) call->after.push_back(conflict.with);
      }
      std::erase_if(call->after, is_in_no_other_task);
    }
  }

  void make_units(UnitSize unit_size) {
    auto& units = schedule_.units;
    if (unit_size != UnitSize::task && unit_size != UnitSize::whole_run) {
      group_into_units(unit_size);
      return;
    }
    for (const auto& task : schedule_.tasks) {
      if (unit_size == UnitSize::task || units.empty()) units.emplace_back();
      units.back().push_back(&task);
    }
  }

private:
  using TaskSource = decltype(Task::source);

  TaskSource source_of(const Choice& choice) const {
    if (choice.option == nullptr) return Task::OwnChanges{schedule_.own_fix};
    const auto& finding = catalog_.findings[choice.finding];
    const auto* fixer = choice.needs_fixer() ? config_.fixer_for(finding.rule, finding.files()) : nullptr;
    if (fixer != nullptr) return Task::FixerCall{fixer};
    return Task::Edits{choice.option};
  }

  /// Returns the map entry for the task that this choice may share with others, or null if it needs one of its own.
  Task** shared_task_slot(const Choice& choice, const TaskSource& source) {
    if (schedule_.own_fix != nullptr) return &by_group_[""];
    if (std::holds_alternative<Task::Edits>(source) && !choice.option->fix.empty())
      return &by_fix_[digest_of(choice.option->fix)];
    const auto* call = std::get_if<Task::FixerCall>(&source);
    const auto& finding = catalog_.findings[choice.finding];
    if (call == nullptr || call->fixer->group == Grouping::finding || !finding.place.resolved) return nullptr;
    // A group lands at the position of its first finding, which may be before this finding's prerequisites.
    if (!catalog_.plan.slots[choice.finding].dependencies.empty()) return nullptr;
    const auto group = call->fixer->group == Grouping::file ? finding.place.path.str() : rule_key(finding);
    return &by_group_[call->fixer->name + '\n' + finding.review_or_empty().evaluation_check + '\n' + group];
  }

  bool can_join(const Task& task, const Choice& choice) const {
    // A group's ids and files must fit into the environment and the arguments of one command.
    constexpr std::size_t max_group_size = 500;
    if (task.fixer() != nullptr && task.targets.size() == max_group_size) return false;
    // A finding lands with its task, and must not land before one of its prerequisites.
    const auto lands_later = [&](FindingIndex needed) {
      return task_of_[needed] != nullptr && task_of_[needed]->number > task.number;
    };
    return std::ranges::none_of(catalog_.plan.slots[choice.finding].dependencies, lands_later);
  }

  void add_target(Task& task, FindingIndex index, const Option* option, const Choice* choice) const {
    const auto& finding = catalog_.findings[index];
    task.targets.push_back({&finding, index, option, choice, source_to_ask(config_, catalog_, finding)});
    std::ranges::copy(catalog_.plan.slots[index].dependencies, std::back_inserter(task.dependencies));
  }

  void group_into_units(UnitSize unit_size) {
    auto& units = schedule_.units;
    std::unordered_map<std::string, std::size_t> latest_unit_for;
    std::unordered_map<const Task*, std::size_t> unit_of;
    for (const auto& task : schedule_.tasks) {
      auto& unit = latest_unit_for.try_emplace(unit_key(task, unit_size), units.size()).first->second;
      // A fix never lands before what it depends on, even if that splits its rule or file into two commits.
      for (const auto dependency : task.dependencies) {
        const auto needed = unit_of.find(task_of_[dependency]);
        if (needed != unit_of.end() && needed->second > unit) unit = units.size();
      }
      if (unit == units.size()) units.emplace_back();
      units[unit].push_back(&task);
      unit_of[&task] = unit;
    }
  }

  const Catalog& catalog_;
  const Config& config_;
  Schedule& schedule_;
  std::vector<Task*> task_of_;  ///< Indexed by finding. It holds null for a finding that is not selected.
  boost::unordered_flat_map<std::uint64_t, Task*> by_fix_{task_of_.size()};
  std::unordered_map<std::string, Task*> by_group_;
};

Strings evaluation_files_of(const Catalog& catalog, const std::string& root) {
  Strings files;
  for (const auto& report : catalog.reports) {
    if (!report.evaluation) continue;
    files.push_back(report.evaluation->contract);
    files.push_back(report.evaluation->progress);
    files.push_back(path_below(root, report.path).value_or(""));
  }
  return files;
}

}  // namespace

const Source* source_to_ask(const Config& config, const Catalog& catalog, const Finding& finding) {
  const auto& reported_by = catalog.reports[finding.report].source;
  const auto fits = [&](const Source& source) {
    if (!reported_by.empty()) return source.name == reported_by;
    return same_name(tool_of_source(source.name), finding.tool) && is_within(source.cwd, finding.place.path);
  };
  // Of several sources with that name, the one of the file's innermost project wins.
  const Source* found = nullptr;
  for (const auto& source : config.sources) {
    if (fits(source) && (found == nullptr || source.cwd.size() > found->cwd.size())) found = &source;
  }
  return found != nullptr && found->prove ? found : nullptr;
}

UnitSize unit_size_for(CommitStrategy strategy) {
  switch (strategy) {
    case CommitStrategy::per_phase: return UnitSize::phase;
    case CommitStrategy::per_rule: return UnitSize::rule;
    case CommitStrategy::per_file: return UnitSize::file;
    case CommitStrategy::fixup: return UnitSize::fixup;
    case CommitStrategy::per_fix:
    case CommitStrategy::none: break;
  }
  return UnitSize::task;
}

Schedule make_schedule(const Catalog& catalog, const Selection& selection, const Workspace& workspace,
                       UnitSize unit_size, Fixups* fixups) {
  Schedule schedule{.findings = catalog.findings,
                    .policy = selection.policy,
                    .evaluation_files = evaluation_files_of(catalog, workspace.root),
                    .own_fix = selection.own_fix ? &*selection.own_fix : nullptr};
  Scheduler scheduler(catalog, workspace.config, schedule);
  for (const auto* choice : in_landing_order(catalog, selection, unit_size)) scheduler.add(*choice);
  for (const auto& [index, refusal] : selection.skipped) {
    if (refusal->code != Code::already_fixed && refusal->code != Code::dismissed) scheduler.add_if_duplicate_fix(index);
  }
  scheduler.link_tasks();
  if (fixups != nullptr) {
    for (auto& task : schedule.tasks) task.fixup_subject = fixups->subject_for(task);
  }
  scheduler.make_units(unit_size);
  return schedule;
}

}  // namespace fixwright
