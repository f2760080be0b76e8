#include "core/app/selecting.hpp"

#include <algorithm>

#include "core/config/setting.hpp"
#include "core/run/schedule/schedule.hpp"

namespace fixwright {
namespace {

void take_the_rest(Selector& selector, const std::vector<Safety>& allowed, bool with_fixer) {
  selector.reopen_skipped();
  selector.take_all(allowed, with_fixer);
}

std::ptrdiff_t count_with_edits(const std::vector<Choice>& choices) {
  return std::ranges::count_if(choices, [](const Choice& choice) { return !choice.needs_fixer(); });
}

std::size_t count_fixer_calls(const Catalog& catalog, Selection selection, const Workspace& workspace) {
  std::erase_if(selection.choices, [](const Choice& choice) { return !choice.needs_fixer(); });
  selection.skipped.clear();
  return make_schedule(catalog, selection, workspace, UnitSize::task).tasks.size();
}

/// Counts the skipped findings that are neither fixed nor dismissed.
std::size_t count_unfixed(const Selection& selection) {
  return static_cast<std::size_t>(std::ranges::count_if(selection.skipped, [](const auto& skip) {
    return skip.second->code != Code::already_fixed && skip.second->code != Code::dismissed;
  }));
}

}  // namespace

bool is_manual(const Answer& answer) {
  return same_name(trim(answer.option), "manual");
}

bool SelectionInputs::has_manual_answer() const {
  return std::ranges::any_of(answers, is_manual);
}

SelectionInputs read_selection_inputs(const FixRequest& request) {
  SelectionInputs inputs;
  if (!request.selections_file.empty()) inputs.answers = read_answers(request.selections_file);
  inputs.answers.insert(inputs.answers.end(), request.answers.begin(), request.answers.end());
  if (!request.policy_file.empty()) inputs.policy = read_policy(Setting::load(request.policy_file));
  return inputs;
}

void select_by_policy(Selector& selector, const Policy& policy, const FixRequest& request, std::size_t fixed_so_far) {
  selector.take_by_policy(policy, request.allow, !request.overrides.fixer.empty());
  if (fixed_so_far == 0) return;
  selector.limit(policy.max_total_fixes - std::min(policy.max_total_fixes, fixed_so_far), Code::policy,
                 "earlier rounds count towards the policy's max_total_fixes");
}

void ask_about_each_finding(Selector& selector, const FindingsSnapshot& snapshot, Host& host,
                            const BeforeAsking& before_asking) {
  selector.reopen_skipped();
  const FindingQuestions questions{snapshot, selector.undecided_findings()};
  if (questions.findings.empty()) return;
  before_asking();
  for (const auto& answer : host.choose(questions)) selector.answer(answer);
}

bool ask_to_confirm(Selector& selector, const FindingsSnapshot& snapshot, bool by_policy, const Workspace& workspace,
                    Host& host, const BeforeAsking& before_asking) {
  // In a run by policy, only the policy may widen the selection.
  const bool may_widen = !by_policy;
  const auto selection_with = [&](const std::vector<Safety>& allowed, bool with_fixer) {
    auto copy = selector;
    take_the_rest(copy, allowed, with_fixer);
    return std::move(copy).finish();
  };
  const std::vector unsafe{Safety::unknown, Safety::unsafe};
  const auto selected = may_widen ? selection_with({}, true) : Selector(selector).finish();
  const auto with_unsafe = selection_with(unsafe, may_widen);
  BulkQuestion question{snapshot, selected.choices, with_unsafe.choices};
  question.remaining = count_unfixed(with_unsafe);
  question.settled = with_unsafe.skipped.size() - question.remaining;
  question.fixer_calls = count_fixer_calls(*snapshot.catalog(), selected, workspace);
  question.offers_unsafe = may_widen && count_with_edits(question.with_unsafe) > count_with_edits(question.selected);
  if (question.selected.empty() && !question.offers_unsafe) return true;

  before_asking();
  const auto reply = host.confirm(question);
  if (reply == BulkQuestion::Reply::cancel) return false;
  const bool takes_unsafe = reply == BulkQuestion::Reply::apply_unsafe_too && question.offers_unsafe;
  if (may_widen) take_the_rest(selector, takes_unsafe ? unsafe : std::vector<Safety>(), true);
  return true;
}

}  // namespace fixwright
