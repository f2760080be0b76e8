#include "core/app/lookup.hpp"

#include <algorithm>
#include <set>

#include "core/base/error.hpp"

namespace fixwright {
namespace {

[[noreturn]] void fail_for_no_findings() {
  fail({Hint::Kind::unknown_id}, "there is no such finding.");
}

std::set<FindingIndex> findings_named_by(const Catalog& catalog, const Strings& ids, bool ignores_unknown_ids) {
  std::set<FindingIndex> findings;
  for (const auto& id : ids) {
    if (!ignores_unknown_ids || catalog.find(id)) findings.insert(finding_with_id(catalog, id));
  }
  return findings;
}

const Option* best_option_of(const Finding& finding) {
  const Option* best = nullptr;
  for (const auto& option : finding.options) {
    if (option.is_prose_only() || option.problem) continue;
    if (option.safety == Safety::safe) return &option;
    if (best == nullptr) best = &option;
  }
  return best;
}

}  // namespace

FindingIndex finding_with_id(const Catalog& catalog, const std::string& id) {
  const auto index = catalog.find(id);
  if (!index) fail({Hint::Kind::unknown_id, id}, "no finding has the id {}.", id);
  return *index;
}

FindingIndexes known_findings(const Catalog& catalog, const Strings& ids) {
  const auto findings = findings_named_by(catalog, ids, true);
  if (findings.empty()) fail_for_no_findings();
  return {findings.begin(), findings.end()};
}

FindingIndexes findings_in_scope(const Catalog& catalog, const Statuses& statuses, const FindingScope& scope,
                                 const FindingIndexes& candidates) {
  const auto named = findings_named_by(catalog, scope.ids.value_or(Strings()), scope.ignores_unknown_ids);
  std::set<FindingIndex> findings;
  for (const auto index : candidates) {
    if (scope.ids && !named.contains(index)) continue;
    if (scope.phase && catalog.phase_of(index) != *scope.phase) continue;
    if (scope.rule && catalog.findings[index].rule_or_id() != *scope.rule) continue;
    findings.insert(index);
    if (!scope.with_prerequisites) continue;
    for (const auto prerequisite : open_prerequisites(catalog, statuses, index)) findings.insert(prerequisite);
  }
  if (findings.empty()) fail_for_no_findings();
  return {findings.begin(), findings.end()};
}

Choice choice_by_letter(const Catalog& catalog, FindingIndex index, const std::string& letter) {
  const auto& finding = catalog.findings[index];
  const auto capital = upper(letter);
  const auto* option = capital.size() == 1 ? finding.option(capital[0]) : nullptr;
  if (option == nullptr) fail("{} has no option {}. `fixwright show` lists a finding's options.", finding.id, capital);
  return {.finding = index, .option = option, .by_id = true};
}

std::vector<Choice> best_choices(const Catalog& catalog, const Statuses& statuses, const FindingIndexes& findings) {
  std::vector<Choice> choices;
  for (const auto index : findings) {
    const auto* option = best_option_of(catalog.findings[index]);
    if (statuses[index] == Status::open && option != nullptr) choices.push_back({index, option});
  }
  return choices;
}

}  // namespace fixwright
