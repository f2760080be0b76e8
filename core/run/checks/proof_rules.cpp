#include "core/run/checks/proof_rules.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/verify/comparison.hpp"
#include "core/verify/silencing/hidden_code.hpp"
#include "core/verify/silencing/suppressions.hpp"
#include "core/verify/silencing/weakened_types.hpp"

namespace fixwright {
namespace {

/// Returns each way in which `change` silences a tool or a test, or only hides one of the findings.
std::vector<Suppression> silencing_in(const Patch& change, const Targets& targets, const ProofResult& proof_result) {
  const auto files = files_of(targets);
  auto found = suppressions_in(change, files);
  // A line that has moved and is reported again is not hidden. That change is refused for its new finding.
  if (!proof_result.introduced.empty()) return found;
  auto unreported = proof_result.proved;
  std::ranges::copy(proof_result.unprovable, std::back_inserter(unreported));
  for (const auto& target : unreported) {
    auto hidden = hidden_code_in(change, target.finding->place);
    if (hidden && std::ranges::count(found, hidden->what, &Suppression::what) == 0) found.push_back(std::move(*hidden));
  }
  const auto is_type_error = [](const Target& target) {
    const auto* source = target.source;
    return is_from_type_checker(*target.finding, source == nullptr ? "" : source->name + ' ' + source->command);
  };
  if (std::ranges::any_of(unreported, is_type_error))
    std::ranges::move(weakened_types_in(change, files), std::back_inserter(found));
  return found;
}

}  // namespace

Refusal not_fixed(const Targets& still_reported) {
  return {Code::not_fixed,
          fmt::format("the source `{}` still reports it after the change", still_reported[0].source->name)};
}

Refusal silenced(const Strings& suppressions) {
  return {Code::silenced,
          fmt::format("the change {}, which hides the problem instead of fixing it", join(suppressions, ", and ")),
          {Hint::Kind::approve_suppression}};
}

std::optional<Refusal> apply_proof_rules(const ProofResult& proof_result, const Patch& change, bool has_person,
                                         TaskResult& task_result) {
  auto failure = proof_result.failure;
  if (failure && failure->code != Code::check_failed) return failure;
  std::ranges::copy(proof_result.warnings, std::back_inserter(task_result.warnings));
  for (const auto& [what, affects_test, path] : silencing_in(change, task_result.targets, proof_result)) {
    // Without a rescan nothing rests on the linter's silence, so silencing it is only a warning.
    if (affects_test || proof_result.is_provable()) task_result.suppressions.push_back(what);
    task_result.warnings.push_back("the change " + what);
  }
  if (!task_result.suppressions.empty() && !has_person) return silenced(task_result.suppressions);
  if (failure) {
    failure->code = Code::not_fixed;
    failure->cause = "with the change, " + failure->cause;
    return failure;
  }
  if (proof_result.proved.empty() && !proof_result.still_reported.empty())
    return not_fixed(proof_result.still_reported);
  if (!proof_result.introduced.empty()) return new_findings(proof_result.introduced);

  task_result.targets = proof_result.proved;
  std::ranges::copy(proof_result.unprovable, std::back_inserter(task_result.targets));
  // A tool that was silenced has proved nothing.
  if (!task_result.suppressions.empty()) {
    for (auto& target : task_result.targets) target.proof = Proof::none;
  }
  return std::nullopt;
}

}  // namespace fixwright
