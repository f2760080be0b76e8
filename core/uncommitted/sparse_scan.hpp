#pragma once

#include <optional>

#include "core/gate/base_checkout.hpp"
#include "core/identity/match.hpp"
#include "core/locate/located_report.hpp"
#include "core/workspace/repo_state.hpp"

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

/// A change, and what a source reports in the whole tree that has it.
struct ScanWithChange {
  Layer layer;
  Patch change;   ///< It leads to the texts of `layer`, and only its texts are used.
  Strings files;  ///< The files that the source was given.
  LocatedReport report;
};

/// Returns nothing if whole checkouts are needed.
std::optional<SparseFindings> scan_sparsely(const RepoState& state, const Source& source, const ScanWithChange& scan,
                                            BaseCheckout& checkout);

}  // namespace fixwright
