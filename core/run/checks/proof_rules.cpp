#include "core/run/checks/proof_rules.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/text/line_index.hpp"
#include "core/verify/silencing.hpp"

namespace fixwright {
namespace {

constexpr std::size_t max_shown = 20;

Refusal new_findings(const FindingAnchors& fresh) {
  Strings lines;
  for (const auto& anchor : std::span(fresh).first(std::min(fresh.size(), max_shown))) {
    const auto line =
        anchor.text ? fmt::format(":{}", LineIndex(*anchor.text, {}).position(anchor.range.begin).line + 1) : "";
    lines.push_back(fmt::format("{}{}: {} {}", anchor.path, line, anchor.rule, anchor.title));
  }
  return {Code::new_findings,
          fmt::format("with the change, {} reports {}", fresh[0].tool, counted(fresh.size(), "new finding")),
          {},
          join(lines, "\n")};
}

}  // namespace

Refusal not_fixed(const Targets& left) {
  return {Code::not_fixed, fmt::format("the source `{}` still reports it after the change", left[0].source->name)};
}

Refusal silenced(const Strings& silencings) {
  return {Code::silenced,
          fmt::format("the change {}, and that is no fix", join(silencings, ", and ")),
          {Hint::Kind::approve_suppression}};
}

std::optional<Refusal> apply_evidence(const ProofResult& proof_result, const Patch& change, bool has_person,
                                      Ending& ending) {
  auto failure = proof_result.failure;
  if (failure && failure->code != Code::check_failed) return failure;
  std::ranges::copy(proof_result.warnings, std::back_inserter(ending.warnings));
  for (const auto& [what, of_a_test] : silencings_in(change, files_of(ending.targets))) {
    if (of_a_test || proof_result.is_provable()) ending.silencings.push_back(what);
    ending.warnings.push_back("the change " + what);
  }
  if (!ending.silencings.empty() && !has_person) return silenced(ending.silencings);
  if (failure) {
    failure->code = Code::not_fixed;
    failure->cause = "with the change, " + failure->cause;
    return failure;
  }
  if (proof_result.proved.empty() && !proof_result.left.empty()) return not_fixed(proof_result.left);
  if (!proof_result.fresh.empty()) return new_findings(proof_result.fresh);

  ending.targets = proof_result.proved;
  std::ranges::copy(proof_result.unseen, std::back_inserter(ending.targets));
  // A tool that was told to say nothing has proved nothing.
  for (auto& target : ending.targets) target.proof = ending.silencings.empty() ? target.proof : Proof::none;
  return std::nullopt;
}

}  // namespace fixwright
