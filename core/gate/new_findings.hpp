#pragma once

#include "core/gate/base_checkout.hpp"
#include "core/locate/catalog.hpp"
#include "core/workspace/repo_state.hpp"

namespace fixwright {

struct NewSince {
  std::string revision;
  Strings paths;  ///< Patterns of the files that the request is about. If there are none, it is about all files.
  /// For a gate, the findings that fail it if they are new, in rising order.
  std::optional<FindingIndexes> would_fail;
  bool uses_merge_base = true;  ///< If this is false, the base is the revision itself.
};

/// Returns the `findings` that are new since HEAD forked from the revision. During a merge, those are the findings that
/// none of the parents has.
///
/// A source's finding is new if the source does not report it at the base, which may take a scan. If it depends on an
/// ignored file, it must also be on a changed line. A saved report cannot be made again for the base, so its finding is
/// new if it is on a changed line.
///
/// Throws `Error` if there is no merge base, or if a source's scans cannot be compared. If the comparison is possible
/// but may miss a new finding, this throws for a gate, and otherwise warns.
FindingIndexes new_findings_since(const RepoState& state, const Catalog& catalog, FindingIndexes findings,
                                  const NewSince& since, BaseCheckout& checkout);

}  // namespace fixwright
