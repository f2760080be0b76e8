#pragma once

#include "core/git/listing.hpp"
#include "core/text/patch.hpp"

namespace fixwright {

/// What some prepared fixes do to HEAD, and to the user's other two texts.
struct Changeset {
  Patch head;
  /// Only for files in which that layer differs from HEAD. In the others it follows `head`.
  Patch index;
  Patch working;

  Strings commits;  ///< Oldest first. With none, only the working text changes.
  EntryChanges entries;
};

}  // namespace fixwright
