#pragma once

#include <stop_token>

#include "core/exec/consent.hpp"
#include "core/plan/filter.hpp"

namespace fixwright {

/// `apply_filter`, and of its result only what the branch has brought, if the filter asks for that. Sources then scan
/// the merge base. Throws if there is nothing to compare with.
FindingIndexes filter_findings(const RepoState& state, const Catalog& catalog, const Filter& filter,
                               const std::string& directory, const AskConsent& ask, const ShowActivity& show,
                               const std::stop_token& stop);

}  // namespace fixwright
