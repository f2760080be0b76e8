#include "core/run/supplier.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <future>

#include "core/base/paths.hpp"
#include "core/run/fixers.hpp"

namespace fixwright {

Supplier::Supplier(const Schedule& schedule, const RunOptions& options, Stack& stack, Checkouts& checkouts,
                   ShowActivity show)
    : options_(options),
      stack_(stack),
      checkouts_(checkouts),
      show_(std::move(show)),
      guard_(stack.state().workspace(), schedule) {
  for (const auto& task : schedule.tasks) {
    if (task.fixer() != nullptr) calls_by_phase_[task.phase].push_back(&task);
  }
}

std::vector<const Task*> Supplier::ready_with(const Task& task) {
  constexpr std::size_t max_at_once = 32;
  const auto is = [&](Stack::Standing standing) {
    return [&, standing](FindingIndex index) { return stack_.standing(index) == standing; };
  };
  std::vector<const Task*> ready{&task};
  if (task.phase == 0 || calls_[&task].retries > 0) return ready;
  for (const auto* other : calls_by_phase_.at(task.phase)) {
    if (ready.size() < max_at_once && !calls_.contains(other) &&
        is(Stack::Standing::waiting)(other->targets[0].index) &&
        std::ranges::none_of(other->dependencies, is(Stack::Standing::failed)) &&
        std::ranges::none_of(std::get<Task::FixerCall>(other->source).after, is(Stack::Standing::waiting)))
      ready.push_back(other);
  }
  return ready;
}

void Supplier::call_fixers(std::span<const Task* const> tasks) {
  show_(tasks.size() == 1 ? "running the fixer for " + tasks[0]->id() : fmt::format("running {} fixers", tasks.size()));
  const auto tree = stack_.tree(stack_.size());
  std::vector<std::future<Result<EntryChanges>>> running;
  for (const auto* task : tasks) {
    const auto& call = calls_[task];
    const auto& target = task->targets[0];
    const auto& place = target.finding->place;
    FixerOrder order{task->fixer(), target, call.retries + 1,
                     make_brief(target, place.resolved ? stack_.head(place.path) : std::nullopt, call.retries + 1,
                                call.last_failure)};
    running.push_back(std::async(std::launch::async, run_fixer, std::move(order), std::cref(tree),
                                 std::ref(**checkouts_.for_fixer(running.size()))));
  }
  for (std::size_t slot = 0; slot < tasks.size(); ++slot) {
    const auto changes = running[slot].get();
    const auto patch = changes ? patch_of(*changes, **checkouts_.for_fixer(slot), stack_) : changes.refusal();
    auto& call = calls_[tasks[slot]];
    call.result = patch ? Result(keep(*patch)) : patch.refusal();
    call.warnings = patch ? added_suppressions(*patch) : Strings();
  }
}

Result<const Fix*> Supplier::from_fixer(Ending& ending) {
  const auto& task = *ending.task;
  if (const auto& problem = task.targets[0].finding->path_problem; problem && problem->code == Code::unsafe_path)
    return *problem;
  if (options_.purpose == Purpose::preview) {
    ending.warnings = {fmt::format("the fixer `{}` would run", task.fixer()->name)};
    return nullptr;
  }
  if (const auto checkout = checkouts_.for_fixer(0); !checkout) return checkout.refusal();
  if (!calls_[&task].result) call_fixers(ready_with(task));
  ending.warnings = calls_[&task].warnings;
  return calls_[&task].result.value();
}

bool Supplier::try_again(const Task& task, std::string failure) {
  const auto call = calls_.find(&task);
  if (call == calls_.end() || call->second.retries >= options_.retries) return false;
  call->second = {.retries = call->second.retries + 1, .last_failure = std::move(failure)};
  return true;
}

int Supplier::retries_of(const Task& task) const {
  const auto call = calls_.find(&task);
  return call == calls_.end() ? 0 : call->second.retries;
}

Result<const Fix*> Supplier::from_user(const Finding& finding) {
  if (finding.files.empty()) {
    if (finding.path_problem) return *finding.path_problem;
    return Refusal{Code::unsupported, "it names no file, so there is no telling which of your changes are its fix"};
  }
  Patch patch;
  for (const auto& path : finding.files) {
    const auto working = stack_.own(Layer::working, path);
    if (!working) continue;
    auto& file = patch[path] = FileChange::between(stack_.head(path), *working);
    if (!file.before) file.executable = file_info(join_path(stack_.state().root(), path)).executable();
  }
  if (patch.empty())
    return Refusal{Code::no_fix, fmt::format("you have no uncommitted changes in {}", join(finding.files, ", "))};
  return keep(patch);
}

Result<const Fix*> Supplier::from_ledger(const LedgerEntry& entry) {
  Patch patch;
  for (const auto& part : entry.parts) {
    const auto made = stack_.claims().fix_of(part);
    auto back = made ? stack_.claims().tracker().withdraw(*made, stack_.head(part.path)) : std::nullopt;
    if (!back)
      return Refusal{Code::stale, fmt::format("the fixed text in {} has changed since. Try `git revert {}`", part.path,
                                              entry.commit)};
    if (back->before != back->after || back->executable) patch[part.path] = std::move(*back);
  }
  if (patch.empty()) return Refusal{Code::conflict, "other fixes need all of its edits. Undo those first"};
  return keep(patch);
}

Result<const Fix*> Supplier::fix_for(Ending& ending) {
  const auto& task = *ending.task;
  if (const auto* undo = task.undo()) return from_ledger(*undo->entry);
  const auto& finding = *task.targets[0].finding;
  // Another process may have fixed it since it was chosen.
  if (stack_.claims().has_fixed(finding)) return Refusal{Code::already_fixed, "it is fixed already"};
  if (task.fixer() != nullptr) return from_fixer(ending);
  if (!task.has_edits()) return from_user(finding);
  const auto& option = *std::get<Task::Edits>(task.source).option;
  if (option.problem) return *option.problem;
  if (option.worded()) return Refusal{Code::no_fix, "it comes with no edits, and no fixer covers it"};
  return &option.fix;
}

std::optional<Refusal> Supplier::supply(Ending& ending) {
  const auto fix = fix_for(ending);
  if (!fix) return fix.refusal();
  ending.committed = ending.fix = *fix;
  return ending.fix == nullptr ? std::nullopt : guard_.check(*ending.task, *ending.fix);
}

}  // namespace fixwright
