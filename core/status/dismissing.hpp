#pragma once

#include <map>
#include <set>

#include "core/identity/match.hpp"
#include "core/locate/catalog.hpp"
#include "core/workspace/repo_state.hpp"

namespace fixwright {

using DismissalReasons = std::map<FindingIndex, std::string>;

/// Says whom a dismissal is for. The user's are kept in the state directory, and the team's in a file to commit.
enum class Audience : std::uint8_t { user, team };

/// Returns the findings that the user or the team has dismissed, in this report or in an earlier one. If both have,
/// the reason is the team's. If `state` views the index, the team's dismissals are the staged ones.
DismissalReasons dismissed_among(const RepoState& state, const Catalog& catalog);

std::set<FindingIndex> dismissed_by_team_among(const RepoState& state, const Catalog& catalog);

/// The dismissals that count when a change is judged.
struct DismissalScope {
  ObjectId commit;  ///< The team's dismissals are read from this commit, so that the change cannot add to them.
  bool includes_personal = true;
};

/// Returns the positions of the dismissed ones among `anchors`, which must hold all findings of their files.
std::set<std::size_t> dismissed_among(const RepoState& state, const FindingAnchors& anchors,
                                      const DismissalScope& scope);

/// Returns a digest that changes whenever the user's own dismissals do.
std::string digest_of_personal_dismissals(const StateDirectory& directory);

/// Hides the findings. This replaces any dismissal of them that the same audience already has.
void dismiss(const RepoState& state, const Catalog& catalog, const FindingIndexes& findings, const std::string& reason,
             Audience audience);
/// Shows the findings again, by removing both the user's and the team's dismissals of them.
void undismiss(const RepoState& state, const Catalog& catalog, const FindingIndexes& findings);

}  // namespace fixwright
