#pragma once

#include <functional>
#include <memory>

#include "core/git/scratch/checkout.hpp"
#include "core/identity/match.hpp"
#include "core/workspace/workspace.hpp"

namespace fixwright {

/// A commit, and a patch on top of it of which only the results count.
struct Snapshot {
  Head head;
  Patch overlay;
  std::string key;  ///< Equal for equal content, however much of it is published by now.

  void check_out(Checkout& checkout) const;
};

/// The trees without and with some fixes.
struct BeforeAfter {
  Snapshot before;
  Snapshot after;
  Patch change;  ///< From one to the other, if that is known.
};

/// What one check says of one tree.
struct Verdict {
  std::optional<Refusal> failure;
  bool ran_to_its_end = true;
  std::shared_ptr<const FindingAnchors> findings;  ///< Of a comparing check that did not fail.
  Strings unfinished;                              ///< What its tool says that it could not do, beside those findings.
};

/// `files` are for `{files}`. It touches nothing but its checkout, so several may run at once.
Verdict verify(const Check& check, const Strings& files, const Snapshot& tree, Checkout& checkout,
               const Workspace& workspace);

/// The same for a source, of which it gives the findings.
Verdict rescan(const Source& source, const Strings& files, const Snapshot& tree, Checkout& checkout,
               const Workspace& workspace);

/// Names the file to the source even if the tree lacks it.
Verdict rescan_one(const Source& source, const std::string& file, const Snapshot& tree, Checkout& checkout,
                   const Workspace& workspace);

/// Whether a source reports `anchor` whatever its file holds. `scan_with` scans a checkout with that text in the file.
bool ignores_the_checkout(const FindingAnchor& anchor, const std::function<FindingAnchors(const FileText&)>& scan_with);

using Verify = std::function<Verdict(const Check& check, const Strings& files, const Snapshot& tree)>;

}  // namespace fixwright
