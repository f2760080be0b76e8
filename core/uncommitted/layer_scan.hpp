#pragma once

#include "core/gate/base_checkout.hpp"
#include "core/locate/located_report.hpp"
#include "core/workspace/repo_state.hpp"

namespace fixwright {

/// Runs a source on HEAD or on the index, and returns its findings with their places in that layer's text. `files` are
/// sorted, and replace `{files}`. The source's stored scan stays as it is. Throws `Error` if the source fails.
LocatedReport scan_layer(const RepoState& state, Layer layer, const Source& source, const Strings& files,
                         BaseCheckout& checkout);

}  // namespace fixwright
