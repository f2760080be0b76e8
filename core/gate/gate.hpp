#pragma once

#include <optional>

#include "core/base/error.hpp"
#include "core/config/config.hpp"
#include "core/locate/catalog.hpp"
#include "core/status/statuses.hpp"

// The gate decides whether a CI job passes: it fails if a finding of some severity is neither fixed nor dismissed.
namespace fixwright {

struct GateRule {
  Severity fail_on;
  /// Whether the findings were compared with a base by `Filter::new_since`. That comparison has already refused any
  /// source which finishes at the base and no longer does.
  bool compared_with_base = false;
};

/// The gate passes only if `failing` is empty and there is no `error`.
struct GateResult {
  FindingIndexes failing;
  /// Set if no finding fails, but a tool did not finish, so that findings may be missing.
  std::optional<Error> error;
};

GateResult judge_gate(const Catalog& catalog, const Statuses& statuses, const FindingIndexes& findings, GateRule rule);

}  // namespace fixwright
