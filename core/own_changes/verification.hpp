#pragma once

#include "core/gate/base_checkout.hpp"
#include "core/model/verification.hpp"
#include "core/workspace/repo_state.hpp"

namespace fixwright {

/// Judges `layer`, which is the index or the working tree, against the commit `base`. It changes nothing.
///
/// The problems are new findings above `info`, ways of silencing a tool or a test, and checks that fail only with the
/// change. The work may be a feature, so it may change what the tests expect. `base` is empty before the first commit.
/// Throws `Error` if a source cannot judge the change.
VerifyResult verify_changes(const RepoState& state, const ObjectId& base, Layer layer, bool runs_checks,
                            BaseCheckout& checkout);

}  // namespace fixwright
