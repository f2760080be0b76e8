#pragma once

#include "core/gate/base_checkout.hpp"
#include "core/locate/catalog.hpp"
#include "core/workspace/repo_state.hpp"

namespace fixwright {

/// Returns the `findings` that are new since HEAD forked from `revision`.
///
/// A source's finding is new if the source does not report it at the merge base, which may take a scan. A saved report
/// cannot be made again for the base, so its finding is new if it is on a changed line.
/// Throws `Error` if there is no merge base, or if a source's scans cannot be compared.
FindingIndexes new_findings_since(const RepoState& state, const Catalog& catalog, FindingIndexes findings,
                                  const std::string& revision, BaseCheckout& checkout);

}  // namespace fixwright
