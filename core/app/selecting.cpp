#include "core/app/selecting.hpp"

#include <algorithm>

#include "core/config/setting.hpp"

namespace fixwright {
namespace {

void take_unsafe_too(Selector& selector) {
  selector.reopen_skipped();
  selector.take_all({Safety::unknown, Safety::unsafe}, false);
}

/// Counts the skipped findings that are neither fixed nor dismissed.
std::size_t count_unfixed(const Selection& selection) {
  return static_cast<std::size_t>(std::ranges::count_if(selection.skipped, [](const auto& skip) {
    return skip.second.code != Code::already_fixed && skip.second.code != Code::dismissed;
  }));
}

}  // namespace

bool SelectionInputs::has_manual_answer() const {
  return std::ranges::any_of(answers, [](const Answer& answer) { return same_name(trim(answer.option), "manual"); });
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

bool ask_to_confirm(Selector& selector, const FindingsSnapshot& snapshot, bool by_policy, Host& host,
                    const BeforeAsking& before_asking) {
  auto widened = selector;
  take_unsafe_too(widened);
  auto with_unsafe = std::move(widened).finish();
  BulkQuestion question{snapshot, Selector(selector).finish().choices};
  question.remaining = count_unfixed(with_unsafe);
  question.with_unsafe = std::move(with_unsafe.choices);
  // In a run by policy, only the policy may widen the selection.
  question.offers_unsafe = !by_policy && question.with_unsafe.size() > question.selected.size();
  if (question.selected.empty() && !question.offers_unsafe) return true;

  before_asking();
  const auto reply = host.confirm(question);
  if (reply == BulkQuestion::Reply::apply_unsafe_too && question.offers_unsafe) take_unsafe_too(selector);
  return reply != BulkQuestion::Reply::cancel;
}

}  // namespace fixwright
