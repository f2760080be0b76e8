#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/git/listing.hpp"
#include "core/state/state_directory.hpp"
#include "core/state/stored_fix.hpp"

namespace fixwright {

/// A write-ahead record of all that one publication is about to do. It is saved before the first step and removed after
/// the last, so a journal that a later command finds belongs to an interrupted run.
///
/// For example, publishing a fix of a.c on top of commit A saves
///
///     from = A, to = B, index_before = {a.c: old blob}, index_after = {a.c: new blob}, writes = {the edit of a.c}
///
/// and then moves the branch, updates the index and edits a.c. If the process is killed once the branch is at B, the
/// next command finishes the other two steps from the journal.
struct Journal {
  Head from;
  ObjectId to;  ///< Empty if no commit is made.
  EntryChanges index_before;
  EntryChanges index_after;
  std::vector<StoredFix> writes;  ///< The edits of the working files.
};

/// `name` is `journal_file`, or a file of deferred writes. Returns nothing if the file is missing or damaged.
std::optional<Journal> load_journal(const StateDirectory& directory, std::string_view name);
void save_journal(const StateDirectory& directory, std::string_view name, const Journal& journal);

inline constexpr std::string_view journal_file = "journal.json";

}  // namespace fixwright
