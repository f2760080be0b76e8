#pragma once

#include <map>
#include <span>

#include "core/locate/catalog.hpp"
#include "core/workspace/repo_state.hpp"

namespace fixwright {

using DismissalReasons = std::map<FindingIndex, std::string>;

/// Whom a dismissal is for. The team's go into a file that the user commits.
enum class Audience : std::uint8_t { user, team };

/// Those of `findings` that the user or the team has dismissed, in this report or in an earlier one.
DismissalReasons dismissed_among(const RepoState& state, std::span<const Finding> findings);

/// Hides the findings, or shows them again.
void dismiss(const RepoState& state, const Catalog& catalog, const FindingIndexes& findings, const std::string& reason,
             Audience audience);
void undismiss(const RepoState& state, const Catalog& catalog, const FindingIndexes& findings);

}  // namespace fixwright
