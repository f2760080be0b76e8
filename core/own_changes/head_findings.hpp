#pragma once

#include "core/gate/base_checkout.hpp"
#include "core/load/loading.hpp"

namespace fixwright {

/// Returns the findings that the user's own change may fix. A stored scan sees the working files, and so loses a
/// finding as soon as it is fixed there. This catalog instead has a new scan of HEAD for each source that covers one of
/// `files`, in which the findings keep the ids that the user has seen. The other reports are loaded as usual.
///
/// A source that takes `{files}` scans `files`, and the files of the findings `ids`.
Catalog load_findings_of_head(const RepoState& state, const LoadRequest& request, const Strings& files,
                              const Strings& ids, BaseCheckout& checkout);

}  // namespace fixwright
