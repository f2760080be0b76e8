#include "core/run/prepare/preparer.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/run/checks/proof_rules.hpp"
#include "core/run/prepare/speculation.hpp"
#include "core/verify/bisection.hpp"
#include "core/verify/named_files.hpp"

namespace fixwright {
namespace {

/// Whether a fixer could do better if it were told of this refusal.
bool is_worth_a_retry(const Refusal& refusal) {
  if (refusal.code == Code::check_failed) return !refusal.could_not_start || !refusal.fails_without_fix;
  return refusal.code == Code::not_fixed || refusal.code == Code::new_findings || refusal.code == Code::silenced;
}

CommitUnit tasks_with_fixes(const Candidate& candidate) {
  CommitUnit tasks;
  for (const auto* fix : candidate.fixes()) tasks.push_back(fix->task);
  return tasks;
}

/// Returns the positions, from 1, of the candidate's fixes whose files the failed check has named.
std::vector<std::size_t> suspects_in(const Candidate& candidate, NamedFiles named) {
  const auto fixes = candidate.fixes();
  std::vector<std::size_t> positions;
  for (std::size_t i = 0; i < fixes.size(); ++i) {
    if (named.has_any(fixes[i]->files)) positions.push_back(i + 1);
  }
  return positions;
}

/// Returns the tasks in the files that a refused commit's output names, so that the others can be committed without
/// them. If it names none, all are to blame.
CommitUnit tasks_to_blame(const Candidate& candidate, const Refusal& refusal, const std::vector<Check>& checks) {
  auto all = tasks_with_fixes(candidate);
  if (!can_blame_one_fix(refusal)) return all;
  CommitUnit named;
  for (const auto position : suspects_in(candidate, {refusal, checks})) named.push_back(all[position - 1]);
  return named.empty() ? all : named;
}

/// Adds the way past the hooks to their refusal of an undo. A hook that lints refuses every undo.
Refusal refusal_of_undo(Refusal refusal, const Task::Undo& undo) {
  if (refusal.code != Code::hook_failed) return refusal;
  if (refusal.by_pre_commit_hook || refusal.excerpt.empty())
    refusal.cause = "a commit hook does not let the finding come back";
  refusal.next = {Hint::Kind::undo_without_hooks, undo.finding->id};
  return refusal;
}

}  // namespace

Candidate Preparer::prepare(const CommitUnit& unit, std::optional<CheckMode> mode,
                            const KnownFailures& known_failures) {
  KnownFailures failures;
  for (const auto* task : unit) {
    if (const auto failure = known_failures.find(task); failure != known_failures.end()) failures.insert(*failure);
    if (auto failure = refused_files_.failure_of(task)) failures.emplace(task, std::move(failure));
  }
  if (std::ranges::all_of(unit, &Task::has_edits)) return prepare_together(unit, mode, std::move(failures));
  return prepare_in_sequence(unit, mode, std::move(failures));
}

Candidate Preparer::prepare_together(const CommitUnit& unit, std::optional<CheckMode> mode, KnownFailures failures) {
  start_checks_early(run_, formatter_, unit[0], mode, failures);
  std::size_t known_to_pass_checks = 0;
  std::size_t known_to_commit = 0;
  while (true) {
    auto candidate = build_candidate(run_, unit, failures);
    if (!candidate.has_fixes()) return candidate;
    auto refusal = format_and_check(candidate, mode);
    const bool has_passed_checks = !refusal;
    if (has_passed_checks) refusal = commit(candidate);
    if (!refusal) return candidate;
    run_.lookahead.cancel_current();
    if (refused_files_.learn_from(candidate, *refusal)) return {.needs_another_try = true};
    auto& known_to_pass = has_passed_checks ? known_to_commit : known_to_pass_checks;

    const auto tasks = tasks_with_fixes(candidate);
    const auto failure_of = [&](Tasks some) {
      auto partial = build_candidate(run_, some, failures);
      if (!partial.has_fixes()) return refusal;
      auto failure = format_and_check(partial, mode);
      // The search for a fix that fails a check asks no hook, which may refuse any part of a file's fixes.
      return failure || !has_passed_checks ? failure : commit(partial);
    };
    // Some hooks fail on the empty commit that tests them without a fix. They work if they accept any one fix, and
    // the next refusal then no longer says that they fail without the fix.
    const bool hooks_seem_broken = refusal->code == Code::hook_failed && refusal->fails_without_fix;
    if (hooks_seem_broken && tasks.size() > 1) {
      if (!failure_of(Tasks(tasks).last(1)) || !failure_of(Tasks(tasks).first(1))) continue;
    }

    const Bisection search(std::min(known_to_pass, tasks.size() - 1), tasks.size(),
                           suspects_in(candidate, {*refusal, run_.config().checks}));
    const auto failing_count =
        first_failing(search, *refusal, [&](std::size_t count) { return failure_of(Tasks(tasks).first(count)); });
    if (can_blame_one_fix(*refusal)) {
      known_to_pass = failing_count - 1;
      record_failure(Tasks(tasks).subspan(known_to_pass, 1), std::move(*refusal), failures);
    } else {
      record_failure(tasks, std::move(*refusal), failures);
    }
  }
}

std::optional<Refusal> Preparer::format_and_check(Candidate& candidate, std::optional<CheckMode> mode) {
  if (auto refusal = formatter_.format(candidate)) return refusal;
  return check(candidate, mode);
}

Candidate Preparer::prepare_in_sequence(const CommitUnit& unit, std::optional<CheckMode> mode, KnownFailures failures) {
  while (true) {
    auto candidate = prepare_each(unit, mode, failures);
    if (!candidate.has_fixes()) return candidate;
    auto refusal = commit(candidate);
    if (!refusal) return candidate;
    run_.lookahead.cancel_current();
    if (refused_files_.learn_from(candidate, *refusal)) return {.needs_another_try = true};
    const auto blamed = tasks_to_blame(candidate, *refusal, run_.config().checks);
    record_failure(blamed, std::move(*refusal), failures);
  }
}

Candidate Preparer::prepare_each(Tasks tasks, std::optional<CheckMode> mode, const KnownFailures& failures) {
  if (tasks.size() == 1) return prepare_task(tasks[0], mode, failures);
  constexpr std::size_t max_unmerged = 32;
  auto& stack = run_.stack;
  const auto height = stack.size();
  try {
    for (const auto* task : tasks) {
      if (!run_.stop.stop_requested()) stack.push(prepare_task(task, mode, failures));
      // Each candidate holds whole texts, and a unit may have thousands of tasks.
      if (stack.size() == height + max_unmerged) stack.merge(height, max_unmerged);
    }
  } catch (...) {
    stack.take_from(height);
    throw;
  }
  return stack.take_from(height);
}

Candidate Preparer::prepare_task(const Task* task, std::optional<CheckMode> mode, const KnownFailures& failures) {
  while (true) {
    start_checks_early(run_, formatter_, task, mode, failures);
    auto candidate = build_candidate(run_, {&task, 1}, failures);
    if (!candidate.has_fixes()) return candidate;

    // The proof replaces the candidate's targets with those that the change has fixed.
    const auto tried = candidate.task_results[0].targets;
    Targets unfixed;
    auto refusal = validate(candidate, mode, unfixed);
    // If the user declines a change, the fixer is not asked for another.
    const bool may_retry = refusal && is_worth_a_retry(*refusal);
    if (!refusal) refusal = ask_for_approval(candidate, tried);
    if (!refusal) {
      candidate.drop_disputes_of_fixed_findings();
      if (!unfixed.empty()) handle_unfixed(candidate, tried, unfixed);
      return candidate;
    }

    run_.lookahead.cancel_current();
    const auto feedback = fmt::format("It was discarded, because {}\n\nIt had made this change:\n{}",
                                      refusal->message(), unified_diff(candidate.change.base));
    if (may_retry && run_.calls.try_again(*task, tried, tried, feedback)) continue;
    candidate.task_results[0].targets = tried;
    return std::move(candidate).refused(with_log(run_.stack.state().workspace().state, *task, std::move(*refusal)));
  }
}

std::optional<Refusal> Preparer::validate(Candidate& candidate, std::optional<CheckMode> mode, Targets& unfixed) {
  if (auto refusal = formatter_.format(candidate)) return refusal;
  auto& fix = candidate.task_results[0];
  const bool is_proved = fix.task->needs_proof() && run_.options.purpose != Purpose::preview;
  const bool has_person = run_.options.purpose == Purpose::land && run_.host.has_person();
  if (is_proved) {
    const auto proof = run_.prover.prove(fix.targets, candidate.change.base);
    if (auto refusal = apply_proof_rules(proof, candidate.change.base, has_person, fix)) return refusal;
    unfixed = proof.still_reported;
    // The user's commit says that it fixes all of its findings.
    if (fix.task->own_fix() != nullptr && !unfixed.empty()) return not_fixed(unfixed);
  }
  if (auto refusal = check(candidate, mode)) return refusal;
  return is_proved ? old_judge_.judge(candidate, has_person) : std::nullopt;
}

void Preparer::handle_unfixed(Candidate& candidate, const Targets& tried, const Targets& unfixed) {
  const auto* task = candidate.task_results[0].task;
  const auto retries = candidate.task_results[0].retries;
  const auto* feedback = "It fixed the other findings of this group, and is kept. The source still reports these.";
  if (run_.options.purpose == Purpose::land && run_.calls.try_again(*task, tried, unfixed, feedback)) {
    candidate.needs_another_try = true;
    return;
  }
  candidate.task_results.push_back({.task = task,
                                    .targets = unfixed,
                                    .refusal = std::make_shared<Refusal>(not_fixed(unfixed)),
                                    .fixer_notes = candidate.task_results[0].fixer_notes,
                                    .retries = retries});
}

std::optional<Refusal> Preparer::ask_for_approval(const Candidate& candidate, const Targets& tried) {
  const auto& fix = candidate.task_results[0];
  if (!fix.task->needs_proof() || run_.options.purpose != Purpose::land) return std::nullopt;
  const auto [answer, is_new] = approvals_.try_emplace({fix.task, digest_of(*fix.fix)});
  if (is_new) {
    const auto& first = fix.targets[0];
    answer->second = run_.host.approves({*first.finding, fix.targets.size() - 1, candidate.change.base, first.proof,
                                         fix.suppressions, run_.options.destination});
    if (!answer->second && run_.host.left_unanswered() && fix.task->fixer() != nullptr) {
      run_.calls.keep_for_later(*fix.task, tried, {candidate.change.base, fix.fixer_notes});
      return Refusal{Code::edit_declined,
                     "the question was not answered. The fixer's change is kept, so choosing the fix again does not "
                     "run the fixer again"};
    }
  }
  if (answer->second) return std::nullopt;
  if (!fix.suppressions.empty()) return silenced(fix.suppressions);
  return Refusal{Code::edit_declined, "you declined the change"};
}

std::optional<Refusal> Preparer::check(Candidate& candidate, std::optional<CheckMode> mode) {
  if (run_.options.purpose == Purpose::preview) return std::nullopt;
  const auto fixes = candidate.fixes();
  const auto trees = [&] {
    run_.show("checking " + fixes[0]->task->id());
    return run_.stack.before_and_after(candidate.change.base);
  };
  const auto statuses = run_.checker.check(fixes, trees, mode);
  if (!statuses) return statuses.refusal();
  std::span<const CheckStatus> remaining = *statuses;
  candidate.record_checks(remaining);
  return std::nullopt;
}

std::optional<Refusal> Preparer::commit(Candidate& candidate) {
  auto& committer = run_.committer;
  if (!committer) return std::nullopt;
  if (committer->is_slow()) run_.show("committing " + candidate.first_fix().task->id());
  auto commit = committer->commit(candidate, run_.stack);
  if (!commit) {
    auto refusal = commit.refusal();
    if (const auto* undo = candidate.first_fix().task->undo()) return refusal_of_undo(std::move(refusal), *undo);
    refused_files_.blame_other_files(candidate, refusal);
    return refusal;
  }
  if (committer->is_slow()) refused_files_.note_accepted(candidate);
  if (!commit->rewritten.empty()) {
    if (auto refusal = accept_hook_rewrites(candidate, *commit)) return refusal;
  }
  for (auto& result : candidate.task_results) {
    if (result.has_fix()) result.commit = commit->id;
  }
  candidate.change.commits = {std::move(commit->id)};
  candidate.change.entries = std::move(commit->entries);
  return std::nullopt;
}

std::optional<Refusal> Preparer::accept_hook_rewrites(Candidate& candidate, const Commit& commit) {
  auto& stack = run_.stack;
  auto patch = candidate.change.base;
  for (const auto& [path, text] : commit.rewritten) patch[path] = FileChange::between(stack.base_text(path), text);
  std::erase_if(patch, [&](const auto& file) { return !commit.entries.contains(file.first); });
  for (auto& [path, file] : patch) {
    const auto& entry = commit.entries.at(path);
    if (entry && entry->mode != stack.mode(path)) file.executable = entry->mode == Mode::executable;
  }
  if (auto refusal = replace_patch(run_, candidate, patch)) {
    refusal->cause = "after a commit hook rewrote the fix, " + refusal->cause;
    return refusal;
  }

  for (auto& fix : candidate.task_results) {
    if (!fix.has_fix()) continue;
    fix.rewritten_by_hook = true;
    if (std::ranges::count(fix.targets, Proof::rescan, &Target::proof) == 0) continue;
    // The earlier proof was of the text before the hook ran. The copy keeps this one from changing the fix's targets.
    const auto proof = run_.prover.prove(fix.targets, candidate.change.base);
    auto copy = fix;
    if (auto refusal = apply_proof_rules(proof, candidate.change.base, false, copy)) return refusal;
    if (!proof.still_reported.empty()) return not_fixed(proof.still_reported);
  }
  return check(candidate, std::nullopt);
}

void Preparer::record_failure(Tasks tasks, Refusal refusal, KnownFailures& failures) const {
  const auto failure = with_log(run_.stack.state().workspace().state, *tasks[0], std::move(refusal));
  for (const auto* task : tasks) failures[task] = failure;
}

}  // namespace fixwright
