#include "core/plan/selection.hpp"

#include <algorithm>
#include <unordered_map>
#include <unordered_set>

#include "core/base/error.hpp"
#include "core/exec/shell.hpp"
#include "core/model/outcome.hpp"

namespace fixwright {
namespace {

/// Returns why the finding cannot be chosen, even by a person who names it.
std::optional<Refusal> never_selectable(const Finding& finding, Status status) {
  if (status == Status::fixed) return Refusal{Code::already_fixed, "it is already fixed"};
  if (status == Status::dismissed) return Refusal{Code::dismissed, "it was dismissed", {Hint::Kind::undismiss}};
  if (finding.review_or_empty().test_failure)
    return Refusal{Code::test_failure, "test failures must be routed to a test-writer"};
  return std::nullopt;
}

Refusal no_fix() {
  return {Code::no_fix, "the report suggests no edits", {Hint::Kind::add_fixer}};
}

Refusal fixer_not_asked_for(const Fixer& fixer) {
  return {Code::no_fix, "the report suggests no edits", {Hint::Kind::use_fixer, fixer.name}};
}

Refusal comes_from_outsider(std::string_view what) {
  return {Code::safety,
          fmt::format("{} comes from someone who is neither a member of the repository nor listed under `reviewers` in "
                      "fixwright.toml",
                      what),
          {Hint::Kind::select_outsider}};
}

Refusal not_chosen(const Finding& finding, Status status) {
  if (status == Status::stale && finding.review_or_empty().is_thread) return {Code::not_selected, "it is stale"};
  if (status == Status::stale) return {Code::not_selected, "it is stale", {Hint::Kind::rescan_or_name_base}};
  return {Code::not_selected, not_selected_cause};
}

Refusal not_allowed(Safety safety) {
  if (safety == Safety::manual) return {Code::safety, "its fix needs a person's choice", {Hint::Kind::select}};
  return {Code::safety,
          safety == Safety::unsafe ? "its fix is unsafe" : "the report does not say that its fix is safe",
          {Hint::Kind::allow, std::string(name(safety))}};
}

/// Returns the options that a policy's letter allows, best first. Normally a later letter is a more thorough fix. A
/// review thread's suggestions are lettered only in the order of their comments, so all of them are allowed.
std::vector<const Option*> options_up_to(const Finding& finding, char letter) {
  const bool are_suggestions =
      finding.review_or_empty().is_thread && std::ranges::none_of(finding.options, &Option::is_prose_only);
  std::vector<const Option*> options;
  for (const auto& option : finding.options) {
    if (are_suggestions || option.letter <= letter) options.push_back(&option);
  }
  if (!are_suggestions) std::ranges::reverse(options);
  return options;
}

}  // namespace

std::optional<Refusal> require_tests(const Config& config, const Finding& finding, const Fix& fix) {
  const auto covers_fix = [&](const Check& check) {
    auto files = fix.empty() ? finding.files() : Strings();
    for (const auto& part : fix) {
      if (part.action() != Action::remove || !takes_files(check)) files.push_back(part.path());
    }
    return (fix.empty() || !files.empty()) && check.applies(finding.review_or_empty().evaluation_check, files);
  };
  if (std::ranges::any_of(config.checks, covers_fix)) return std::nullopt;
  return Refusal{Code::policy, "the policy has require_tests, and no check covers it", {Hint::Kind::add_check}};
}

FindingIndexes open_prerequisites(const Catalog& catalog, const Statuses& statuses, FindingIndex finding) {
  FindingIndexes found{finding};
  std::unordered_set<FindingIndex> seen{finding};
  for (std::size_t next = 0; next < found.size(); ++next) {
    for (const auto dependency : catalog.plan.slots[found[next]].dependencies) {
      const bool is_pending = statuses[dependency] == Status::open || statuses[dependency] == Status::stale;
      if (is_pending && !catalog.findings[dependency].options.empty() && seen.insert(dependency).second)
        found.push_back(dependency);
    }
  }
  found.erase(found.begin());
  return found;
}

Selector::Selector(const Catalog& catalog, const Statuses& statuses, const Config& config, FindingIndexes findings)
    : catalog_(catalog),
      statuses_(statuses),
      config_(config),
      findings_(std::move(findings)),
      decisions_(findings_.size()) {}

SharedRefusal Selector::shared(Refusal refusal) {
  if (!last_refusal_ || *last_refusal_ != refusal) last_refusal_ = std::make_shared<Refusal>(std::move(refusal));
  return last_refusal_;
}

void Selector::decide(std::size_t position, Decision decision) {
  if (auto* choice = std::get_if<Choice>(&decision)) {
    decisions_[position] = std::move(*choice);
  } else {
    decisions_[position] = shared(std::get<Refusal>(std::move(decision)));
  }
}

bool Selector::has_fixer(const Finding& finding) const {
  return config_.fixer_for(finding.rule, finding.files()) != nullptr;
}

std::optional<Refusal> Selector::ruled_out(FindingIndex index) const {
  const auto& finding = catalog_.findings[index];
  if (auto refusal = never_selectable(finding, statuses_[index])) return refusal;
  if (finding.review_or_empty().skip) return Refusal{Code::policy, "the report says fix_strategy: skip"};
  if (finding.severity == Severity::info)
    return Refusal{Code::policy, "it is only for information", {Hint::Kind::select_information}};
  if (finding.options.empty()) return no_fix();
  // A question is not enough here, because it does not show all of the outsider's text that a fixer would get.
  if (finding.options[0].from_outsider && finding.options[0].is_prose_only()) return comes_from_outsider("the thread");
  return std::nullopt;
}

FindingIndexes Selector::undecided_findings() const {
  FindingIndexes open;
  for (std::size_t i = 0; i < findings_.size(); ++i) {
    const auto index = findings_[i];
    if (!is_decided(i) && statuses_[index] == Status::open && !ruled_out(index)) open.push_back(index);
  }
  std::ranges::stable_sort(open, {}, [&](FindingIndex index) { return catalog_.findings[index].severity; });
  return open;
}

void Selector::answer(const Answer& answer, bool by_id) {
  const auto index = catalog_.find(answer.id);
  if (!index) fail({Hint::Kind::unknown_id, answer.id}, "no finding has the id {}.", answer.id);
  const auto position = static_cast<std::size_t>(std::ranges::lower_bound(findings_, *index) - findings_.begin());
  if (position == findings_.size() || findings_[position] != *index)
    fail("{} is selected, but the filters exclude it. Remove the filter or the selection.", answer.id);
  if (is_decided(position)) fail("{} is selected twice. Keep one selection.", answer.id);

  const auto& finding = catalog_.findings[*index];
  const auto word = upper(trim(answer.option));
  // An answer may also be a question's whole label, such as "A: Remove the import".
  const bool names_option = word.size() == 1 || (word.size() > 1 && word[1] == ':');
  const auto* option = names_option ? finding.option(word[0]) : nullptr;
  if (option == nullptr && word != "SKIP" && word != "MANUAL") {
    Strings letters;
    for (const auto& each : finding.options) letters.emplace_back(1, each.letter);
    if (letters.empty())
      fail({Hint::Kind::add_fixer_or_skip}, "{} has no option {}: the report suggests no edits.", answer.id,
           answer.option);
    fail("{} has no option {}. Select {}, `manual` or `skip`.", answer.id, answer.option, join(letters, ", "));
  }
  if (auto refusal = never_selectable(finding, statuses_[*index])) {
    decide(position, std::move(*refusal));
  } else if (word == "SKIP") {
    decide(position, Refusal{Code::not_selected, "User skipped"});
  } else if (option != nullptr && option->is_prose_only() && !has_fixer(finding)) {
    decide(position, no_fix());
  } else {
    decide(position, Choice{*index, option, answer.instructions, false, by_id});
  }
}

Selector::Decision Selector::pick(FindingIndex index, const std::vector<const Option*>& options,
                                  const std::vector<Safety>& allowed, bool with_fixer) const {
  const auto& finding = catalog_.findings[index];
  const Fixer* fixer = nullptr;
  std::optional<Safety> safest_rejected;
  for (const auto* option : options) {
    if (option->is_prose_only() && option->safety != Safety::manual) {
      fixer = config_.fixer_for(finding.rule, finding.files());
      if (with_fixer && fixer != nullptr) return Choice{index, option, {}, true};
    } else if (option->safety == Safety::safe ||
               (option->safety != Safety::manual && std::ranges::count(allowed, option->safety) > 0)) {
      return Choice{index, option, {}, true};
    } else if (!safest_rejected || is_safer(option->safety, *safest_rejected)) {
      safest_rejected = option->safety;
    }
  }
  if (safest_rejected && std::ranges::all_of(options, &Option::from_outsider))
    return comes_from_outsider("its suggestion");
  if (safest_rejected) return not_allowed(*safest_rejected);
  return fixer != nullptr ? fixer_not_asked_for(*fixer) : no_fix();
}

Selector::Decision Selector::or_suggest_to_fixer(Decision picked, FindingIndex index,
                                                 std::vector<const Option*> options) const {
  const auto* refusal = std::get_if<Refusal>(&picked);
  if (refusal == nullptr || refusal->code != Code::safety) return picked;
  const auto& finding = catalog_.findings[index];
  // A tool's `manual` asks for judgement, which a fixer can supply. The config's `manual` asks for a person.
  const bool needs_person = finding.review_or_empty().opened_by_outsider ||
                            config_.setting_for(finding.tool, finding.rule_or_id()).safety == Safety::manual;
  if (needs_person || statuses_[index] == Status::stale || !has_fixer(finding)) return picked;
  std::erase_if(options, [](const Option* option) { return option->from_outsider || option->fix.empty(); });
  if (options.empty()) return picked;
  return Choice{.finding = index, .option = options[0], .unattended = true, .suggestions = options};
}

void Selector::take_all(const std::vector<Safety>& allowed, bool with_fixer) {
  std::vector<const Option*> options;
  for (std::size_t i = 0; i < findings_.size(); ++i) {
    if (is_decided(i)) continue;
    options.clear();
    for (const bool prose_only : {false, true}) {
      for (const auto& option : catalog_.findings[findings_[i]].options) {
        if (option.is_prose_only() == prose_only) options.push_back(&option);
      }
    }
    if (auto refusal = ruled_out(findings_[i])) {
      decide(i, std::move(*refusal));
      continue;
    }
    auto decision = pick(findings_[i], options, allowed, with_fixer);
    if (with_fixer) decision = or_suggest_to_fixer(std::move(decision), findings_[i], options);
    decide(i, std::move(decision));
  }
}

Selector::Decision Selector::decide_by_policy(FindingIndex index, const Policy& policy,
                                              const std::vector<Safety>& allowed, bool with_fixer) const {
  const auto& finding = catalog_.findings[index];
  const auto letter = policy.letter_for(finding.severity);
  if (!letter) {
    if (auto refusal = never_selectable(finding, statuses_[index])) return std::move(*refusal);
    return Refusal{Code::policy, fmt::format("Severity {} below policy threshold", upper(name(finding.severity)))};
  }
  if (auto refusal = ruled_out(index)) return std::move(*refusal);
  const auto options = options_up_to(finding, *letter);
  if (options.empty())
    return Refusal{
        Code::policy,
        fmt::format("the policy asks for option {} or a less extensive one, and the finding has none", *letter)};

  auto decision = pick(index, options, allowed, true);
  if (with_fixer) decision = or_suggest_to_fixer(std::move(decision), index, options);
  if (const auto* choice = std::get_if<Choice>(&decision); choice != nullptr && policy.require_tests) {
    const auto fix = choice->needs_fixer() ? Fix() : choice->option->fix;
    if (auto refusal = require_tests(config_, finding, fix)) return std::move(*refusal);
  }
  return decision;
}

void Selector::take_by_policy(const Policy& policy, const std::vector<Safety>& allowed, bool with_fixer) {
  policy_ = policy;
  for (std::size_t i = 0; i < findings_.size(); ++i) {
    if (!is_decided(i)) decide(i, decide_by_policy(findings_[i], policy, allowed, with_fixer));
  }
  limit(
      policy.max_total_fixes, Code::policy,
      fmt::format("the policy allows {} in a run (max_total_fixes)", counted(policy.max_total_fixes, "fix", "fixes")));
}

void Selector::limit(std::size_t count, Code code, const std::string& reason) {
  std::vector<std::size_t> chosen;
  for (std::size_t i = 0; i < decisions_.size(); ++i) {
    if (std::holds_alternative<Choice>(decisions_[i])) chosen.push_back(i);
  }
  if (chosen.size() <= count) return;
  const auto choice_at = [&](std::size_t i) -> const Choice& { return std::get<Choice>(decisions_[i]); };
  std::unordered_map<FindingIndex, std::size_t> positions;
  for (const auto i : chosen) positions.emplace(findings_[i], i);
  // Returns the positions of a choice and of its chosen prerequisites, in the order in which they must land.
  const auto with_prerequisites = [&](std::size_t i) {
    std::vector<std::size_t> steps{i};
    for (const auto needed : open_prerequisites(catalog_, statuses_, findings_[i])) {
      if (const auto found = positions.find(needed); found != positions.end()) steps.push_back(found->second);
    }
    std::ranges::reverse(steps);
    std::ranges::stable_sort(steps, {}, [&](std::size_t step) { return catalog_.phase_of(findings_[step]); });
    return steps;
  };

  // Fixes that are bound to fail go last, or they would use up the limit on every run.
  std::vector<bool> will_fail(decisions_.size());
  for (const auto i : chosen) {
    will_fail[i] = std::ranges::any_of(with_prerequisites(i), [&](std::size_t step) {
      const auto* option = choice_at(step).option;
      return statuses_[findings_[step]] == Status::stale || (option != nullptr && option->problem);
    });
  }
  std::ranges::stable_sort(chosen, {}, [&](std::size_t i) {
    return std::tuple(choice_at(i).unattended, static_cast<bool>(will_fail[i]),
                      catalog_.findings[findings_[i]].severity, catalog_.phase_of(findings_[i]));
  });
  std::unordered_set<std::size_t> kept;
  for (const auto i : chosen) {
    if (kept.size() == count) break;
    for (const auto step : with_prerequisites(i)) {
      if (kept.size() < count) kept.insert(step);
    }
  }
  for (const auto i : chosen) {
    if (!kept.contains(i)) decide(i, Refusal{code, reason});
  }
}

void Selector::reopen_skipped() {
  for (auto& decision : decisions_) {
    const auto* refusal = std::get_if<SharedRefusal>(&decision);
    if (refusal != nullptr && ((*refusal)->code == Code::safety || (*refusal)->code == Code::no_fix))
      decision = Undecided();
  }
}

Selection Selector::finish() && {
  Selection selection{{}, {}, policy_};
  auto decisions = std::move(decisions_);
  const auto chosen = static_cast<std::size_t>(
      std::ranges::count_if(decisions, [](const auto& each) { return std::holds_alternative<Choice>(each); }));
  selection.choices.reserve(chosen);
  selection.skipped.reserve(decisions.size() - chosen);
  for (std::size_t i = 0; i < findings_.size(); ++i) {
    const auto index = findings_[i];
    if (auto* choice = std::get_if<Choice>(&decisions[i])) {
      selection.choices.push_back(std::move(*choice));
    } else if (auto* refusal = std::get_if<SharedRefusal>(&decisions[i])) {
      selection.skipped.emplace_back(index, std::move(*refusal));
    } else {
      selection.skipped.emplace_back(
          index, shared(ruled_out(index).value_or(not_chosen(catalog_.findings[index], statuses_[index]))));
    }
  }
  return selection;
}

}  // namespace fixwright
