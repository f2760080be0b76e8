#pragma once

#include <functional>
#include <stop_token>
#include <unordered_map>

#include "core/model/outcome.hpp"
#include "core/plan/selection.hpp"

// Fixing in rounds: each round scans again, and fixes what the round before could not or did not see.
namespace fixwright {

/// Scans and fixes once. The argument is the number of findings that earlier rounds have fixed.
using RunRound = std::function<Summary(std::size_t fixed_so_far)>;

/// Runs rounds until one fixes nothing, and at most ten. The summary has the fixes of every round, and the findings
/// that the last round did not fix.
Summary repeat_until_clean(const RunRound& run_round, const Warn& warn, const std::stop_token& stop);

/// Remembers which findings a fixer has attempted, so that a later round does not spend another call on them.
class FixerAttempts {
public:
  void record(const Summary& round);
  /// Removes the attempted findings from the selection. Returns the earlier outcomes of those that were not fixed.
  std::vector<Outcome> remove_attempted(const Catalog& catalog, Selection& selection) const;

private:
  std::unordered_map<std::string, Outcome> outcomes_;  ///< The key is the finding's id.
};

}  // namespace fixwright
