#pragma once

#include <optional>

#include "core/identity/match.hpp"
#include "core/uncommitted/layer_scan.hpp"

// Checking out a large repository takes far longer than a quick linter needs for a few changed files. So these
// functions scan both sides of a change in a checkout that has only the directories of those files and the directories
// above them, where linters keep their settings.
//
// A linter may need more than that, as a type checker needs the imported modules. The sparse checkout is therefore
// trusted only if, with the change, it gives exactly the findings and fixes that the whole tree gives.
namespace fixwright {

/// Returns whether the repository is large enough, and the change small enough, to try `scan_sparsely`.
bool may_scan_sparsely(const RepoState& state, const Source& source, std::size_t changed_files);

/// Returns whether the change both removes and creates a file, so that one may have been renamed.
bool may_have_renames(const Patch& change);

struct SparseFindings {
  FindingAnchors before;
  FindingAnchors after;
};

/// `change` leads to the texts of `layer`, and only its texts are used. `in_whole_tree` is the result of `scan`.
/// Returns nothing if whole checkouts are needed.
std::optional<SparseFindings> scan_sparsely(const RepoState& state, Layer layer, const Patch& change,
                                            const LayerScan& scan, const LocatedReport& in_whole_tree,
                                            BaseCheckout& checkout);

}  // namespace fixwright
