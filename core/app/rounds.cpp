#include "core/app/rounds.hpp"

#include <algorithm>
#include <unordered_set>

#include "core/base/error.hpp"

namespace fixwright {

Summary until_clean(const std::function<Summary(std::size_t)>& round, const Warn& warn, const std::stop_token& stop) {
  constexpr int max_rounds = 10;
  Summary all;
  std::unordered_set<std::string> ids;
  std::vector<Outcome> unfixed;  // What the round before left over.
  for (int number = 1;; ++number) {
    Summary latest;
    try {
      latest = round(all.outcomes.size());
    } catch (const Error& error) {
      if (number == 1) throw;
      // Commits have landed, so this is a failure to report and no longer a refusal.
      latest.outcomes = std::move(unfixed);
      latest.outcomes.push_back(
          {.id = "scan",
           .title = "The next scan",
           .refusal = std::make_shared<Refusal>(
               Refusal{stop.stop_requested() ? Code::cancelled : Code::check_failed, error.what(), error.next()})});
    }
    const bool progressed = latest.count(&Outcome::fixed) > 0;
    const bool last = !progressed || stop.stop_requested() || number == max_rounds;
    unfixed = {};
    for (auto& outcome : latest.outcomes) {
      if (!outcome.fixed() && !last) {
        unfixed.push_back(std::move(outcome));
        continue;
      }
      if (outcome.refusal && outcome.refusal->code == Code::already_fixed && ids.contains(outcome.id)) continue;
      // A later scan may find something new with the same words at the same position.
      if (!ids.insert(outcome.id).second) outcome.id += fmt::format("-round{}", number);
      all.outcomes.push_back(std::move(outcome));
    }
    all.fixer_calls += latest.fixer_calls;
    std::ranges::move(latest.commits, std::back_inserter(all.commits));
    if (progressed && number == max_rounds)
      warn(fmt::format("stopped after {} rounds with fixes still coming. Two rules may be undoing each other.",
                       max_rounds));
    if (last) return all;
  }
}

}  // namespace fixwright
