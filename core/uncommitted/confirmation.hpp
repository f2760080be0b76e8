#pragma once

#include <span>
#include <vector>

#include "core/gate/base_checkout.hpp"
#include "core/plan/selection.hpp"

namespace fixwright {

/// Returns for each choice whether its source denies that HEAD has the finding on the line that the fix would edit.
///
/// A saved report can be older than it looks, and an equal line of another function can stand where its finding was.
/// Texts cannot show that, so the source is asked about each finding of a saved report whose line occurs more than once
/// in its file, or whose file has changed since the report. A source that reports the finding's rule nowhere in those
/// files denies nothing, because the report may have been made with other rules.
std::vector<bool> denied_by_sources(const RepoState& state, const Catalog& catalog, std::span<const Choice> choices,
                                    BaseCheckout& checkout);

}  // namespace fixwright
