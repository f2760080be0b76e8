#pragma once

#include <deque>
#include <map>
#include <string>
#include <unordered_map>
#include <unordered_set>

#include "core/locate/alignment.hpp"
#include "core/locate/catalog.hpp"
#include "core/locate/project.hpp"

namespace fixwright {

/// The three texts that a file has at once.
enum class Layer : std::uint8_t { head, index, working };

/// Follows fixes from their baselines into later texts, with the ledger's record of what was done since.
class Tracker {
public:
  Tracker(Project& project, const Catalog& catalog);

  Placement place(const FileFix& fix, const FileText& target, Layer layer);
  /// What takes a part of a recorded fix back out of `target`; empty if its text has changed since.
  std::optional<FileChange> withdraw(const StoredFix& part, const FileText& target);

  /// For fixes and undos of the run in progress, which the ledger does not have yet. `fix` must outlive the tracker.
  void note(const FileFix& fix);
  void note_undone(const LedgerEntry& entry);

  /// Whether the fix is in effect at HEAD: by its commit, or after a squash or rebase by its result.
  bool stands(const LedgerEntry& entry);
  bool is_recorded_as_fixed(const Finding& finding);

private:
  struct Followed {
    std::optional<Alignment> alignment;
    std::size_t notes_seen = 0;
  };
  /// All that is known of the fixes written for one text of one file.
  struct Lineage {
    std::deque<FileFix> recorded;
    std::vector<const LedgerEntry*> entries;  ///< One for each recorded fix.
    FileFixes noted;
    std::array<Followed, 3> layers;
  };

  Lineage& lineage_of(const FileFix& fix);
  const Alignment& align(const FileFix& fix, const Text& target, Layer layer);
  FileFixes offered_for(const FileFix& fix);
  /// And not taken back by `git revert`.
  bool is_in_history(const LedgerEntry& entry);
  bool is_undone(const LedgerEntry& entry);

  Project& project_;
  const Catalog& catalog_;
  std::unordered_map<std::string, std::map<std::string, Lineage>> lineages_;  ///< By path and baseline.
  std::optional<std::unordered_map<std::string, FileFixes>> offered_;
  std::optional<std::unordered_set<ObjectId>> history_;
  std::unordered_set<std::string> undone_;
};

}  // namespace fixwright
