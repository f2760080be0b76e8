#pragma once

#include "core/verify/rescans.hpp"

namespace fixwright {

/// What one source says about a change.
struct Comparison {
  FindingAnchors added;  ///< The findings that only the tree with the change has.
  FindingAnchors removed;
  FindingAnchors kept;  ///< The findings that both trees have, at their places with the change.
  /// Why the source cannot judge the change: it fails without it too, or it does not read the checkout.
  std::optional<Refusal> unusable;
  /// Set if the source fails only with the change, or was cancelled or not allowed to run.
  std::optional<Refusal> failure;
};

/// Scans both trees with the source, and returns how its findings differ. A source that takes `{files}` gets the
/// changed files that it covers. `trees.change` must be set.
Comparison compare_trees(const Source& source, const BeforeAfter& trees, Rescans& rescans);

/// Returns whether the finding says that its tool could not parse a file. The tool then reports nothing else in that
/// file, so such a finding matters whatever its severity.
bool is_parse_error(const FindingAnchor& anchor);

/// Returns whether a new finding refuses a change that a fixer, an agent or the user has written.
bool refuses_written_change(const FindingAnchor& added);

/// Returns a refusal that lists `added`, which must not be empty.
Refusal new_findings(const FindingAnchors& added);

}  // namespace fixwright
