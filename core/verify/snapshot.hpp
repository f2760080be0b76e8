#pragma once

#include <string>

#include "core/git/scratch/checkout.hpp"

namespace fixwright {

/// A state of the repository's files that need not be committed: a commit, and a patch on top of it.
struct Snapshot {
  Head head;
  Patch overlay;    ///< Only the resulting texts and modes are used.
  std::string key;  ///< A cache key. It stays the same when part of the overlay is published and moves into `head`.

  /// Makes the checkout's files and index match this snapshot.
  void check_out(Checkout& checkout) const;
};

/// The snapshots without and with some fixes.
struct BeforeAfter {
  Snapshot before;
  Snapshot after;
  Patch change;  ///< The edits that lead from `before` to `after`. It is empty if they are not known.
};

}  // namespace fixwright
