#include "core/run/preparer.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <unordered_set>

#include "core/run/bisection.hpp"

namespace fixwright {
namespace {

Strings paths_of(const Fix& fix) {
  Strings paths;
  for (const auto& part : fix) paths.push_back(part.path());
  std::ranges::sort(paths);
  return paths;
}

}  // namespace

SharedRefusal Preparer::logged(const Task& task, Refusal refusal) const {
  if (!refusal.output.empty())
    refusal.log = tools_.stack.state().workspace().state.keep_log(task.id(), std::exchange(refusal.output, {}));
  return std::make_shared<Refusal>(std::move(refusal));
}

Candidate Preparer::compose(Tasks tasks, const Blame& blame) {
  auto& stack = tools_.stack;
  Composer composer(stack, stack.claims().tracker(), stack.committing());
  std::unordered_set<FindingIndex> failed_here;
  const auto take = [&](Ending& ending) -> std::optional<Refusal> {
    for (const auto needed : ending.task->dependencies) {
      if (stack.standing(needed) == Stack::Standing::failed || failed_here.contains(needed))
        return Refusal{Code::dependency_failed,
                       fmt::format("it depends on {}, which was not fixed", tools_.schedule.findings[needed].id)};
    }
    auto refusal = tools_.supplier.supply(ending);
    if (refusal || ending.fix == nullptr) return refusal;
    return composer.add(*ending.fix, ending.task->has_edits() ? ending.targets[0].finding->tool : "");
  };

  Candidate candidate;
  candidate.endings.reserve(tasks.size());
  for (const auto* task : tasks) {
    auto& ending = candidate.endings.emplace_back(
        Ending{.task = task, .targets = task->targets, .retries = tools_.supplier.retries_of(*task)});
    if (const auto blamed = blame.find(task); blamed != blame.end()) {
      ending.refusal = blamed->second;
    } else if (auto refusal = take(ending)) {
      ending.refusal = logged(*task, std::move(*refusal));
    }
    if (ending.is_taken()) ending.files = paths_of(*ending.fix);
    if (!ending.refusal || !blocks_dependents(*ending.refusal)) continue;
    for (const auto& target : ending.targets) failed_here.insert(target.index);
  }
  candidate.change = composer.finish();
  return candidate;
}

std::optional<Refusal> Preparer::check(Candidate& candidate, std::optional<CheckMode> mode) {
  if (tools_.purpose == Purpose::preview) return std::nullopt;
  const auto& stack = tools_.stack;
  const auto& patch = candidate.change.head;
  const auto fixes = candidate.taken();
  const auto step = [&] {
    tools_.show("checking " + fixes[0]->task->id());
    return Step{stack.tree(stack.size()), stack.tree(stack.size(), patch), patch};
  };
  const auto shown = tools_.checker.check(fixes, step, mode);
  if (!shown) return shown.refusal();
  auto next = shown->begin();
  for (auto& ending : candidate.endings) {
    if (ending.is_taken()) ending.checks.add(*next++);
  }
  return std::nullopt;
}

std::optional<Refusal> Preparer::adopt_rewrites(Candidate& candidate, const Commit& commit) {
  auto& stack = tools_.stack;
  auto patch = candidate.change.head;
  for (const auto& [path, text] : commit.rewritten) patch[path] = FileChange::between(stack.head(path), text);
  std::erase_if(patch, [&](const auto& file) { return !commit.entries.contains(file.first); });
  Strings added;
  for (auto& [path, file] : patch) {
    if (const auto& entry = commit.entries.at(path); entry && entry->mode != stack.mode(path))
      file.executable = entry->mode == Mode::executable;
    if (!candidate.change.head.contains(path)) added.push_back(path);
  }

  const auto* fix = tools_.supplier.keep(patch);
  Composer composer(stack, stack.claims().tracker(), true);
  if (auto refusal = composer.add(*fix)) {
    refusal->cause = "as a commit hook rewrote it, " + refusal->cause;
    return refusal;
  }
  candidate.change = composer.finish();
  for (auto& ending : candidate.endings) ending.rewritten_by_hook = ending.is_taken();
  auto& first = *std::ranges::find_if(candidate.endings, &Ending::is_taken);
  if (candidate.taken().size() == 1) {
    first.committed = fix;
    first.files = paths_of(*fix);
  } else {
    // A file that a hook has added must be some fix's, or no check would cover it.
    std::ranges::copy(added, std::back_inserter(first.files));
  }
  return check(candidate, std::nullopt);
}

std::optional<Refusal> Preparer::commit(Candidate& candidate) {
  auto& committer = tools_.committer;
  if (!committer) return std::nullopt;
  if (committer->is_slow()) tools_.show("committing " + candidate.taken()[0]->task->id());
  auto commit = committer->commit(candidate, tools_.stack);
  if (!commit) return commit.refusal();
  if (auto refusal = commit->rewritten.empty() ? std::nullopt : adopt_rewrites(candidate, *commit)) return refusal;
  for (auto& ending : candidate.endings) {
    if (ending.is_taken()) ending.commit = commit->id;
  }
  candidate.change.commits = {std::move(commit->id)};
  candidate.change.entries = std::move(commit->entries);
  return std::nullopt;
}

std::optional<Refusal> Preparer::approval(const Candidate& candidate) {
  const auto& ending = candidate.endings[0];
  if (!ending.task->is_handmade() || tools_.purpose != Purpose::land) return std::nullopt;
  const auto [answer, fresh] = approvals_.try_emplace({ending.task, fingerprint(*ending.fix)});
  if (fresh) answer->second = tools_.host.approves(*ending.targets[0].finding, candidate.change.head);
  return answer->second ? std::nullopt : std::optional(Refusal{Code::edit_declined, "you declined the change"});
}

Candidate Preparer::prepare_one(const Task* task, std::optional<CheckMode> mode, const Blame& blame) {
  while (true) {
    auto candidate = compose({&task, 1}, blame);
    if (!candidate.has_fixes()) return candidate;
    auto refusal = check(candidate, mode);
    if (!refusal) refusal = approval(candidate);
    if (!refusal) return candidate;
    const bool mendable = refusal->code == Code::check_failed && !(refusal->could_not_start && refusal->regardless);
    if (!mendable ||
        !tools_.supplier.try_again(*task, fmt::format("{}\n\nIt had made this change:\n{}", refusal->told(),
                                                      unified_diff(candidate.change.head))))
      return std::move(candidate).refused(logged(*task, std::move(*refusal)));
  }
}

Candidate Preparer::compose_in_turn(Tasks tasks, std::optional<CheckMode> mode, const Blame& blame) {
  if (tasks.size() == 1) return prepare_one(tasks[0], mode, blame);
  auto& stack = tools_.stack;
  const auto first = stack.size();
  try {
    for (const auto* task : tasks) {
      if (!tools_.stop.stop_requested()) stack.push(prepare_one(task, mode, blame));
    }
  } catch (...) {
    stack.take_from(first);
    throw;
  }
  return stack.take_from(first);
}

Candidate Preparer::prepare(const CommitUnit& unit, std::optional<CheckMode> mode, const Blame& known) {
  // A fix that is made for the top of the stack needs those before it to be there.
  const bool together = std::ranges::all_of(unit, &Task::has_edits);
  const auto attempt = [&](Candidate& candidate) {
    auto refusal = together ? check(candidate, mode) : std::nullopt;
    return refusal ? refusal : commit(candidate);
  };
  Blame blame;
  for (const auto* task : known.empty() ? Tasks() : Tasks(unit)) {
    if (known.contains(task)) blame[task] = known.at(task);
  }
  for (std::size_t passing = 0;;) {
    auto candidate = together ? compose(unit, blame) : compose_in_turn(unit, mode, blame);
    if (!candidate.has_fixes()) return candidate;
    auto refusal = attempt(candidate);
    if (!refusal) return candidate;

    CommitUnit taken;
    for (const auto* ending : candidate.taken()) taken.push_back(ending->task);
    const auto fails = [&](Tasks some) {
      auto part = compose(some, blame);
      return part.has_fixes() ? attempt(part) : refusal;
    };
    // Some hooks fail on the empty commit that tries them without a fix. Once one fix passes, they count as sound.
    if (together && taken.size() > 1 && refusal->regardless && refusal->code == Code::hook_failed &&
        (!fails(Tasks(taken).last(1)) || !fails(Tasks(taken).first(1))))
      continue;

    // One bad fix must not sink the others of its commit.
    if (together) {
      const auto count = first_failing(std::min(passing, taken.size() - 1), taken.size(), *refusal,
                                       [&](std::size_t some) { return fails(Tasks(taken).first(some)); });
      if (has_one_culprit(*refusal)) taken = {taken[passing = count - 1]};
    }
    const auto shared = logged(*taken[0], std::move(*refusal));
    for (const auto* task : taken) blame[task] = shared;
  }
}

}  // namespace fixwright
