#pragma once

#include "core/git/listing.hpp"
#include "core/text/patch.hpp"

namespace fixwright {

/// What some prepared fixes do to the base of their run, and to the layers after it.
struct Changeset {
  Patch base;
  /// These two hold only the files in which that layer differs from the base. Other files change as in `base`.
  Patch index;
  Patch working;

  Strings commits;       ///< The oldest is first. It is empty unless the fixes go to commits.
  EntryChanges entries;  ///< The tree entries that those commits change.
};

}  // namespace fixwright
