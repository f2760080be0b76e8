#pragma once

#include <functional>
#include <span>
#include <string>
#include <vector>

#include "core/status/dismissal_matching.hpp"
#include "core/workspace/repo_state.hpp"

namespace fixwright {

/// What is needed of a personal or shared dismissal to tell where its finding might be.
struct DismissedPlace {
  std::string path;  ///< The path and the rule are in `printable` form.
  std::string rule;
  std::string text_id;  ///< The version of the file in which the finding was dismissed. It is empty if unknown.
};

using MatchDismissals = std::function<DismissalMatches(const Catalog&)>;

/// Matches dismissals, also where our own fixes have since edited the finding's line or its neighbours.
///
/// A dismissal knows its finding by those lines. So if `match_in` leaves both a dismissal and a finding of the same
/// file and rule unmatched, the file's findings are moved back into the versions that it had before our fixes, and are
/// matched there. The versions come from the commits' trailers too, so this works in every clone.
DismissalMatches match_across_fixes(const RepoState& state, const Catalog& catalog,
                                    std::span<const DismissedPlace> dismissed, const MatchDismissals& match_in);

}  // namespace fixwright
