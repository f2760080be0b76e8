#pragma once

#include "core/gate/base_checkout.hpp"
#include "core/model/verification.hpp"
#include "core/workspace/repo_state.hpp"

namespace fixwright {

struct VerifyOptions {
  Layer layer = Layer::working;
  bool runs_checks = true;
  bool heeds_personal_dismissals = true;
};

/// Judges the options' `layer`, which is the index or the working tree, against the commit `base`. It changes nothing.
///
/// The problems are new findings above `info`, ways of silencing a tool or a test, and checks that fail only with the
/// change. The work may be a feature, so it may change what the tests expect. `base` is empty before the first commit.
/// Sources and checks also run with their scripts as `base` has them, if the change edits those.
/// A finding that the user has dismissed, or that the team had at `base`, is no problem. Throws `Error` if a source
/// cannot judge the change and no problem is found.
VerifyResult verify_changes(const RepoState& state, const ObjectId& base, const VerifyOptions& options,
                            BaseCheckout& checkout);

}  // namespace fixwright
