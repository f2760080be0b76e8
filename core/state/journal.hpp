#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/git/listing.hpp"
#include "core/state/state_directory.hpp"
#include "core/state/stored_fix.hpp"

namespace fixwright {

/// All that one publication is about to do. It is written before the first step and removed after the last, so
/// one that is found later tells the next run what to finish.
struct Journal {
  Head from;
  ObjectId to;  ///< Empty if no commit is made.
  EntryChanges index_before;
  EntryChanges index_after;
  std::vector<StoredFix> writes;
};

std::optional<Journal> load_journal(const StateDirectory& directory, std::string_view name);
void save_journal(const StateDirectory& directory, std::string_view name, const Journal& journal);

inline constexpr std::string_view journal_file = "journal.json";

}  // namespace fixwright
