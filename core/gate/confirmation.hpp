#pragma once

#include "core/gate/base_checkout.hpp"
#include "core/identity/match.hpp"
#include "core/workspace/repo_state.hpp"

namespace fixwright {

/// A base is scanned without the user's ignored files, such as generated code. A finding that depends on one of those
/// is missing there although it is old. To detect that, this function scans the working tree in the same way.
///
/// `current` are the source's findings in the work tree, and `suspects` are positions in it. The result has the
/// suspects that the source does not report in a scratch checkout. It is empty if that scan cannot tell.
std::vector<std::size_t> missing_without_ignored_files(const RepoState& state, const Source& source,
                                                       const FindingAnchors& current, std::vector<std::size_t> suspects,
                                                       BaseCheckout& checkout);

}  // namespace fixwright
