#pragma once

#include "core/base/lru_cache.hpp"
#include "core/run/prepare/candidate_builder.hpp"
#include "core/verify/formatting.hpp"

namespace fixwright {

/// Runs the configured formatters on a candidate's fixes.
class CandidateFormatter {
public:
  explicit CandidateFormatter(const RunContext& run)
      : run_(run), speculated_(Lookahead::max_units_ahead_per_worker * run.config().jobs) {}

  /// Replaces the candidate's change with the formatted one. Refuses if a formatter fails only with the fixes, or
  /// reverts them. Any other trouble leaves the fixes unformatted, with a warning.
  std::optional<Refusal> format(Candidate& candidate, Intent intent = Intent::real);

private:
  Result<Formatted> run_formatters(const Patch& patch, Checkout& checkout, Intent intent);

  const RunContext& run_;
  /// The results for speculative candidates, so that the real candidate does not run the formatters again.
  LruCache<Result<Formatted>> speculated_;
};

}  // namespace fixwright
