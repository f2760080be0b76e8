#include "core/app/rounds.hpp"

#include <algorithm>
#include <unordered_set>

#include "core/base/error.hpp"

namespace fixwright {
namespace {

Outcome failed_scan_outcome(const Error& error, const std::stop_token& stop) {
  const auto code = stop.stop_requested() ? Code::cancelled : Code::check_failed;
  return {.id = "scan",
          .title = "The next scan",
          .refusal = std::make_shared<Refusal>(Refusal{code, error.what(), error.next()})};
}

/// Returns whether the finding was skipped or collided with another change, so that a later round may do better. A
/// dispute is the fixer's final answer.
bool deserves_another_attempt(const Outcome& outcome) {
  if (!outcome.refusal || outcome.refusal->code == Code::disputed) return false;
  return outcome.skipped() || outcome.refusal->code == Code::conflict || outcome.refusal->code == Code::stale;
}

}  // namespace

Summary repeat_until_clean(const RunRound& run_round, const Warn& warn, const std::stop_token& stop) {
  constexpr int max_rounds = 10;
  Summary total;
  std::unordered_set<std::string> ids;
  std::vector<Outcome> unfixed;  // The findings that the previous round did not fix.
  for (int number = 1;; ++number) {
    Summary latest;
    try {
      latest = run_round(total.outcomes.size());
    } catch (const Error& error) {
      if (number == 1) throw;
      // An exception would say that nothing changed. Commits have landed, so report a failure in the summary.
      latest.outcomes = std::move(unfixed);
      latest.outcomes.push_back(failed_scan_outcome(error, stop));
    }
    const bool progressed = latest.count(&Outcome::fixed) > 0;
    const bool is_last = !progressed || stop.stop_requested() || number == max_rounds;
    unfixed = {};
    for (auto& outcome : latest.outcomes) {
      if (!outcome.fixed() && !is_last) {
        unfixed.push_back(std::move(outcome));
        continue;
      }
      if (outcome.refusal && outcome.refusal->code == Code::already_fixed && ids.contains(outcome.id)) continue;
      // A later scan may report a new finding with the same message at the same position, and so with the same id.
      if (!ids.insert(outcome.id).second) outcome.id += fmt::format("-round{}", number);
      total.outcomes.push_back(std::move(outcome));
    }
    total.fixer_calls += latest.fixer_calls;
    std::ranges::move(latest.commits, std::back_inserter(total.commits));
    if (progressed && number == max_rounds) {
      warn(
          fmt::format("stopped after {} rounds, although each scan still finds more to fix. Two rules may be undoing "
                      "each other: look for repeated fixes in `fixwright log`.",
                      max_rounds));
    }
    if (is_last) return total;
  }
}

void FixerAttempts::record(const Summary& round) {
  if (round.fixer_calls == 0) return;
  for (const auto& outcome : round.outcomes) {
    if (outcome.by_fixer && !deserves_another_attempt(outcome)) outcomes_[outcome.id] = outcome;
  }
}

std::vector<Outcome> FixerAttempts::remove_attempted(const Catalog& catalog, Selection& selection) const {
  std::vector<Outcome> failures;
  if (outcomes_.empty()) return failures;
  std::erase_if(selection.choices, [&](const Choice& choice) {
    const auto earlier = outcomes_.find(catalog.findings[choice.finding].id);
    // If a rescan proved the earlier finding gone, this is a new finding that happens to have the same id.
    if (earlier == outcomes_.end() || earlier->second.proof == Proof::rescan) return false;
    if (earlier->second.refusal) failures.push_back(earlier->second);
    return true;
  });
  return failures;
}

}  // namespace fixwright
