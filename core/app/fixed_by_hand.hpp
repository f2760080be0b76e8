#pragma once

#include <memory>

#include "core/app/findings_snapshot.hpp"

namespace fixwright {

/// Returns the findings of HEAD that their source has stopped reporting because of an uncommitted change. The user can
/// still commit that change as their fix. A finding is left out again once the change is committed or taken back.
///
/// `before` and `now` are two snapshots in a row, and `state` is that of `now`. `earlier` is the catalog that this
/// function returned for `before`, or null. Returns null if there is no such finding.
std::shared_ptr<const Catalog> findings_fixed_by_hand(const FindingsSnapshot& before, const FindingsSnapshot& now,
                                                      const RepoState& state, const Catalog* earlier);

/// Like `findings_fixed_by_hand`, for a first snapshot. The candidates are the findings that earlier scans have stored.
/// With `only_id`, only the finding with that id is a candidate.
std::shared_ptr<const Catalog> findings_fixed_by_hand_before_start(const Catalog& current, const RepoState& state,
                                                                   const std::string& only_id = {});

}  // namespace fixwright
