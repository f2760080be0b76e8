#include "core/run/preparer.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <unordered_set>

#include "core/run/checks/proof_rules.hpp"
#include "core/verify/bisection.hpp"
#include "core/verify/named_files.hpp"

namespace fixwright {
namespace {

Strings paths_of(const Fix& fix) {
  Strings paths;
  for (const auto& part : fix) paths.push_back(part.path());
  std::ranges::sort(paths);
  return paths;
}

/// Whether a fixer could do better if it were told.
bool is_mendable(const Refusal& refusal) {
  if (refusal.code == Code::check_failed) return !refusal.could_not_start || !refusal.fails_without_fix;
  return refusal.code == Code::not_fixed || refusal.code == Code::new_findings || refusal.code == Code::silenced;
}

/// The counts of `fixes` that end with one whose file the refusal names.
std::vector<std::size_t> suspects_among(const std::vector<const TaskResult*>& fixes, NamedFiles named) {
  std::vector<std::size_t> counts;
  for (std::size_t i = 0; i < fixes.size(); ++i) {
    if (named.has_any(fixes[i]->files)) counts.push_back(i + 1);
  }
  return counts;
}

}  // namespace

SharedRefusal Preparer::logged(const Task& task, Refusal refusal) const {
  if (!refusal.output.empty())
    refusal.log = tools_.stack.state().workspace().state.keep_log(task.id(), std::exchange(refusal.output, {}));
  return std::make_shared<Refusal>(std::move(refusal));
}

Candidate Preparer::compose(Tasks tasks, const KnownFailures& failures, Intent intent) {
  auto& stack = tools_.stack;
  Composer composer(stack, stack.applied_fixes().tracker(), stack.committing());
  std::unordered_set<FindingIndex> failed_here;
  const auto take = [&](TaskResult& task_result) -> std::optional<Refusal> {
    for (const auto needed : task_result.task->dependencies) {
      if (stack.standing(needed) == Stack::Standing::failed || failed_here.contains(needed))
        return Refusal{Code::dependency_failed,
                       fmt::format("it depends on {}, which was not fixed", tools_.schedule.findings[needed].id)};
    }
    auto refusal = tools_.provider.fix_for(task_result);
    if (refusal || task_result.fix == nullptr) return refusal;
    return composer.add(*task_result.fix, task_result.task->has_edits() ? task_result.targets[0].finding->tool : "");
  };

  Candidate candidate;
  candidate.task_results.reserve(tasks.size());
  for (const auto* task : tasks) {
    auto targets = stack.open_targets(*task);
    if (targets.empty() && task->undo() == nullptr) continue;
    const auto retries = tools_.calls.retries_of(targets);
    auto& task_result = candidate.task_results.emplace_back(
        TaskResult{.task = task, .targets = std::move(targets), .retries = retries});
    if (const auto failure = failures.find(task); failure != failures.end()) {
      task_result.refusal = failure->second;
    } else if (auto refusal = take(task_result)) {
      if (intent == Intent::guess) refusal->output.clear();
      task_result.refusal = logged(*task, std::move(*refusal));
    }
    if (task_result.is_taken()) task_result.files = paths_of(*task_result.fix);
    if (!task_result.refusal || !blocks_dependents(*task_result.refusal)) continue;
    for (const auto& target : task_result.targets) failed_here.insert(target.index);
  }
  candidate.change = composer.finish();
  return candidate;
}

BeforeAfter Preparer::step_of(const Candidate& candidate) const {
  return {tools_.stack.tree(), tools_.stack.tree(candidate.change.head), candidate.change.head};
}

std::optional<Lookahead::Guess> Preparer::guess(Tasks tasks, std::optional<CheckMode> mode,
                                                const KnownFailures& failures) {
  Lookahead::Guess guessed{compose(tasks, failures, Intent::guess)};
  auto& candidate = guessed.candidate;
  if (!candidate.has_fixes()) return guessed;
  if (format(candidate, Intent::guess)) return std::nullopt;
  if (tasks[0]->needs_proof())
    guessed.queries = tools_.prover.queries(candidate.task_results[0].targets, candidate.change.head);
  std::ranges::move(tools_.checker.queries(
                        candidate.taken(), [&] { return step_of(candidate); }, mode),
                    std::back_inserter(guessed.queries));
  return guessed;
}

void Preparer::look_ahead(const Task* task, std::optional<CheckMode> mode, const KnownFailures& failures) {
  if (tools_.purpose == Purpose::preview) return;
  const auto& config = tools_.stack.state().workspace().config;
  tools_.lookahead.from(task, [&](const Lookahead::CheckUnit& turn, bool is_due) -> std::optional<Lookahead::Guess> {
    const bool runs_all = tools_.purpose != Purpose::land || is_checked_alone(*turn.unit);
    const bool has_checks = runs_all || std::ranges::count(config.checks, CheckMode::each, &Check::mode) > 0;
    if (!has_checks || tools_.stop.stop_requested()) return std::nullopt;
    if (is_due) return guess(turn.tasks, mode, failures);
    // No fixer is called on a guess.
    const auto open = turn.tasks[0]->fixer() != nullptr ? tools_.stack.open_targets(*turn.tasks[0]) : Targets();
    if (!open.empty() && !tools_.calls.has_result(open)) return std::nullopt;
    return guess(turn.tasks, runs_all ? std::nullopt : std::optional(CheckMode::each), failures);
  });
}

std::optional<Refusal> Preparer::check(Candidate& candidate, std::optional<CheckMode> mode) {
  if (tools_.purpose == Purpose::preview) return std::nullopt;
  const auto fixes = candidate.taken();
  const auto step = [&] {
    tools_.show("checking " + fixes[0]->task->id());
    return step_of(candidate);
  };
  const auto shown = tools_.checker.check(fixes, step, mode);
  if (!shown) return shown.refusal();
  auto next = shown->begin();
  for (auto& task_result : candidate.task_results) {
    if (task_result.is_taken()) task_result.checks.add(*next++);
  }
  return std::nullopt;
}

std::optional<Refusal> Preparer::replace_patch(Candidate& candidate, const Patch& patch) {
  auto& stack = tools_.stack;
  const auto* fix = tools_.provider.keep(patch);
  Composer composer(stack, stack.applied_fixes().tracker(), stack.committing());
  if (auto refusal = composer.add(*fix)) return refusal;
  auto& first = *std::ranges::find_if(candidate.task_results, &TaskResult::is_taken);
  if (candidate.taken().size() == 1) {
    first.committed = fix;
    first.files = paths_of(*fix);
  } else {
    // A file that has been added must be some fix's, or no check would cover it.
    for (const auto& file : patch) {
      if (!candidate.change.head.contains(file.first)) first.files.push_back(file.first);
    }
  }
  candidate.change = composer.finish();
  return std::nullopt;
}

Result<Formatted> Preparer::run_formatters(const Patch& patch, Checkout& checkout, Intent intent) {
  const auto& stack = tools_.stack;
  const auto& config = stack.state().workspace().config;
  const auto key = config.jobs == 1 ? std::string() : stack.tree().key + stack.tree(patch).key;
  const auto known = std::ranges::find(formatted_, key, [](const auto& entry) { return entry.first; });
  if (known != formatted_.end()) return known->second;
  auto formatted = format_change(
      config.formatters, patch, [&](const Patch& top) { return stack.tree(top); }, checkout);
  if (intent == Intent::guess) formatted_.emplace_back(key, formatted);
  if (formatted_.size() > Lookahead::max_turns_for_each_job * config.jobs) formatted_.pop_front();
  return formatted;
}

std::optional<Refusal> Preparer::format(Candidate& candidate, Intent intent) {
  auto& stack = tools_.stack;
  const auto& formatters = stack.state().workspace().config.formatters;
  auto& first = *std::ranges::find_if(candidate.task_results, &TaskResult::is_taken);
  // An undo restores, and the user's own lines are theirs to format.
  const bool is_ours = first.task->has_edits() || first.task->fixer() != nullptr;
  if (!is_ours || tools_.purpose == Purpose::preview || !needs_formatting(formatters, candidate.change.head))
    return std::nullopt;
  const auto checkout = tools_.checkouts.for_checks();
  if (!checkout) return checkout.refusal();
  tools_.show("formatting " + first.task->id());
  auto patch = candidate.change.head;
  const auto formatted = run_formatters(patch, **checkout, intent);
  if (!formatted) return formatted.refusal();
  std::ranges::copy(formatted->warnings, std::back_inserter(first.warnings));
  if (formatted->texts.empty()) return std::nullopt;

  for (const auto& [path, text] : formatted->texts) {
    const auto executable = patch[path].executable;
    (patch[path] = FileChange::between(stack.head(path), text)).executable = executable;
  }
  std::erase_if(patch,
                [](const auto& file) { return file.second.before == file.second.after && !file.second.executable; });
  if (patch.empty())
    return Refusal{Code::check_failed,
                   "the formatter takes the fix back. Turn the rule off, or change the formatter's settings"};
  if (const auto refusal = replace_patch(candidate, patch))
    first.warnings.push_back("not formatted: then " + refusal->cause);
  return std::nullopt;
}

std::optional<Refusal> Preparer::adopt_rewrites(Candidate& candidate, const Commit& commit) {
  auto& stack = tools_.stack;
  auto patch = candidate.change.head;
  for (const auto& [path, text] : commit.rewritten) patch[path] = FileChange::between(stack.head(path), text);
  std::erase_if(patch, [&](const auto& file) { return !commit.entries.contains(file.first); });
  for (auto& [path, file] : patch) {
    if (const auto& entry = commit.entries.at(path); entry && entry->mode != stack.mode(path))
      file.executable = entry->mode == Mode::executable;
  }
  if (auto refusal = replace_patch(candidate, patch)) {
    refusal->cause = "as a commit hook rewrote it, " + refusal->cause;
    return refusal;
  }
  for (auto& task_result : candidate.task_results) task_result.rewritten_by_hook = task_result.is_taken();
  // The proof was of another text.
  for (auto& task_result : candidate.task_results) {
    if (!task_result.is_taken() || std::ranges::count(task_result.targets, Proof::rescan, &Target::proof) == 0)
      continue;
    const auto proof_result = tools_.prover.prove(task_result.targets, candidate.change.head);
    auto again = task_result;
    if (auto refusal = apply_evidence(proof_result, candidate.change.head, false, again)) return refusal;
    if (!proof_result.left.empty()) return not_fixed(proof_result.left);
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
  for (auto& task_result : candidate.task_results) {
    if (task_result.is_taken()) task_result.commit = commit->id;
  }
  candidate.change.commits = {std::move(commit->id)};
  candidate.change.entries = std::move(commit->entries);
  return std::nullopt;
}

std::optional<Refusal> Preparer::approval(const Candidate& candidate) {
  const auto& task_result = candidate.task_results[0];
  if (!task_result.task->needs_proof() || tools_.purpose != Purpose::land) return std::nullopt;
  const auto [answer, fresh] = approvals_.try_emplace({task_result.task, digest_of(*task_result.fix)});
  const auto& first = task_result.targets[0];
  if (fresh)
    answer->second = tools_.host.approves(
        {*first.finding, task_result.targets.size() - 1, candidate.change.head, first.proof, task_result.suppressions});
  if (answer->second) return std::nullopt;
  return task_result.suppressions.empty() ? Refusal{Code::edit_declined, "you declined the change"}
                                          : silenced(task_result.suppressions);
}

std::optional<Refusal> Preparer::validate(Candidate& candidate, std::optional<CheckMode> mode, Targets& left) {
  if (auto refusal = format(candidate)) return refusal;
  auto& task_result = candidate.task_results[0];
  if (task_result.task->needs_proof() && tools_.purpose != Purpose::preview) {
    const auto proof_result = tools_.prover.prove(task_result.targets, candidate.change.head);
    const bool has_person = tools_.purpose == Purpose::land && tools_.host.has_person();
    if (auto refusal = apply_evidence(proof_result, candidate.change.head, has_person, task_result)) return refusal;
    left = proof_result.left;
  }
  auto refusal = check(candidate, mode);
  return refusal ? refusal : approval(candidate);
}

Candidate Preparer::prepare_one(const Task* task, std::optional<CheckMode> mode, const KnownFailures& failures) {
  while (true) {
    look_ahead(task, mode, failures);
    auto candidate = compose({&task, 1}, failures);
    if (!candidate.has_fixes()) return candidate;
    const auto tried = candidate.task_results[0].targets;
    Targets left;
    auto refusal = validate(candidate, mode, left);
    if (!refusal && left.empty()) return candidate;
    if (refusal) tools_.lookahead.give_up();
    if (!refusal) {
      candidate.leaves_work =
          tools_.purpose == Purpose::land &&
          tools_.calls.try_again(
              *task, tried, left,
              "It fixed the other findings of this group, and is kept. The source still reports these.");
      if (!candidate.leaves_work)
        candidate.task_results.push_back({.task = task,
                                          .targets = left,
                                          .refusal = logged(*task, not_fixed(left)),
                                          .retries = candidate.task_results[0].retries});
      return candidate;
    }
    const auto failure = fmt::format("It was discarded, because {}\n\nIt had made this change:\n{}", refusal->message(),
                                     unified_diff(candidate.change.head));
    if (is_mendable(*refusal) && tools_.calls.try_again(*task, tried, tried, failure)) continue;
    candidate.task_results[0].targets = tried;
    return std::move(candidate).refused(logged(*task, std::move(*refusal)));
  }
}

Candidate Preparer::compose_in_turn(Tasks tasks, std::optional<CheckMode> mode, const KnownFailures& failures) {
  if (tasks.size() == 1) return prepare_one(tasks[0], mode, failures);
  auto& stack = tools_.stack;
  const auto first = stack.size();
  try {
    for (const auto* task : tasks) {
      if (!tools_.stop.stop_requested()) stack.push(prepare_one(task, mode, failures));
    }
  } catch (...) {
    stack.take_from(first);
    throw;
  }
  return stack.take_from(first);
}

Candidate Preparer::prepare(const CommitUnit& unit, std::optional<CheckMode> mode, const KnownFailures& known) {
  // A fix that is made for the top of the stack needs those before it to be there.
  const bool together = std::ranges::all_of(unit, &Task::has_edits);
  const auto attempt = [&](Candidate& candidate) {
    auto refusal = together ? format(candidate) : std::nullopt;
    if (together && !refusal) refusal = check(candidate, mode);
    return refusal ? refusal : commit(candidate);
  };
  KnownFailures failures;
  for (const auto* task : known.empty() ? Tasks() : Tasks(unit)) {
    if (known.contains(task)) failures[task] = known.at(task);
  }
  if (together) look_ahead(unit[0], mode, failures);
  for (std::size_t passing = 0;;) {
    auto candidate = together ? compose(unit, failures) : compose_in_turn(unit, mode, failures);
    if (!candidate.has_fixes()) return candidate;
    auto refusal = attempt(candidate);
    if (!refusal) return candidate;
    tools_.lookahead.give_up();

    CommitUnit taken;
    for (const auto* task_result : candidate.taken()) taken.push_back(task_result->task);
    const auto fails = [&](Tasks some) {
      auto part = compose(some, failures);
      return part.has_fixes() ? attempt(part) : refusal;
    };
    // Some hooks fail on the empty commit that tries them without a fix. Once one fix passes, they count as sound.
    if (together && taken.size() > 1 && refusal->fails_without_fix && refusal->code == Code::hook_failed &&
        (!fails(Tasks(taken).last(1)) || !fails(Tasks(taken).first(1))))
      continue;

    // One bad fix must not sink the others of its commit.
    if (together) {
      auto suspects = suspects_among(candidate.taken(), {*refusal, tools_.stack.state().workspace().config.checks});
      const auto count = first_failing({std::min(passing, taken.size() - 1), taken.size(), std::move(suspects)},
                                       *refusal, [&](std::size_t some) { return fails(Tasks(taken).first(some)); });
      if (has_one_culprit(*refusal)) taken = {taken[passing = count - 1]};
    }
    const auto shared = logged(*taken[0], std::move(*refusal));
    for (const auto* task : taken) failures[task] = shared;
  }
}

}  // namespace fixwright
