#pragma once

#include <span>
#include <vector>

#include "core/config/shared_dismissals.hpp"
#include "core/identity/fingerprint.hpp"
#include "core/locate/catalog.hpp"
#include "core/model/plan.hpp"
#include "core/state/dismissals.hpp"

// Finds dismissed findings again in a later report. Personal and shared dismissals both do so by `Fingerprint`.
namespace fixwright {

/// Says that the dismissal at one index hides the finding at another.
struct DismissalMatch {
  std::size_t dismissal;
  FindingIndex finding;
};
using DismissalMatches = std::vector<DismissalMatch>;

/// Returns the fingerprint to store for each of the `chosen` findings, in their order.
Fingerprints fingerprints_to_store(const Findings& findings, const FindingIndexes& chosen);

/// A personal dismissal is matched by its id where that is reliable, and otherwise by its fingerprint. Findings
/// about a whole file, which have no line to take a fingerprint of, are matched in order.
DismissalMatches match_dismissals(const Dismissals& dismissals, const Catalog& catalog);
/// `root` is the work tree. It is left out of titles, because a shared dismissal must hold in other clones.
DismissalMatches match_dismissals(const SharedDismissals& shared, const Findings& findings, const std::string& root);

}  // namespace fixwright
