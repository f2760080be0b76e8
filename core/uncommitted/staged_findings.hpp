#pragma once

#include "core/gate/base_checkout.hpp"
#include "core/load/loading.hpp"

namespace fixwright {

struct StagedFindings {
  Catalog catalog;
  std::optional<Error> scan_error;  ///< Why some sources could not run. The catalog has the findings of the others.
};

/// Scans the index, and returns the findings that the next commit would bring: those that none of its parents has.
///
/// Only the sources that cover a staged file run, and one that takes `{files}` gets only those files. The findings'
/// places are in the index's text. Nothing is stashed, and the sources' stored scans stay as they are. Throws `Error`
/// if all of those sources fail, or if the index has a merge conflict.
StagedFindings load_staged_findings(const RepoState& state, const LoadRequest& request, BaseCheckout& checkout);

}  // namespace fixwright
