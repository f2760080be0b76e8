#pragma once

#include <functional>
#include <memory>

#include "core/identity/match.hpp"
#include "core/verify/snapshot.hpp"
#include "core/workspace/workspace.hpp"

namespace fixwright {

/// The result of running one check or one source on one snapshot.
struct Verdict {
  std::optional<Refusal> failure;
  /// False if the command was killed, timed out, was cancelled or was not allowed to run.
  bool exited_normally = true;
  std::shared_ptr<const FindingAnchors> findings;  ///< Set for a source or a comparing check that did not fail.
  Strings unfinished;                              ///< What the tool says it could not do, such as parse a file.
  std::string closing_output;                      ///< The last part of what a plain check printed when it passed.

  /// Returns the verdict of a source that has finished with these findings.
  static Verdict with(FindingAnchors anchors);
};

/// Runs a check on `tree`. Those of `files` that exist there replace `{files}`. Only `checkout` is touched, so calls
/// with different checkouts may run at once.
Verdict verify(const Check& check, const Strings& files, const Snapshot& tree, Checkout& checkout,
               const Workspace& workspace);

/// Runs a source as `verify` runs a check, and returns its findings in the verdict.
Verdict rescan(const Source& source, const Strings& files, const Snapshot& tree, Checkout& checkout,
               const Workspace& workspace);

/// Like `rescan`, but passes `file` to the source even if the snapshot does not have it.
Verdict rescan_one(const Source& source, const std::string& file, const Snapshot& tree, Checkout& checkout,
                   const Workspace& workspace);

/// Returns whether a source reports `anchor` whatever the file holds, as one does that prints a saved report or scans
/// another directory. `scan_with` runs the source with the given text in the anchor's file, or with that file deleted.
bool ignores_the_checkout(const FindingAnchor& anchor, const std::function<FindingAnchors(const FileText&)>& scan_with);

/// A function that calls `verify` in a checkout of its own choosing.
using Verify = std::function<Verdict(const Check& check, const Strings& files, const Snapshot& tree)>;

}  // namespace fixwright
