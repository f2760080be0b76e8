#pragma once

#include <span>
#include <unordered_map>

#include "core/model/finding.hpp"
#include "core/tracking/tracker.hpp"
#include "core/workspace/layer_overlay.hpp"
#include "core/workspace/repo_state.hpp"

namespace fixwright {

/// Decides which of the ledger's fixes are in effect in one `RepoState`.
///
/// The ledger records only that a fix was once made. Nothing updates it when the user rewrites history, so each entry
/// is checked against git's history and HEAD's text. For a fix that was committed as C:
///
///     HEAD descends from C                        in effect, even if the fixed lines were edited again
///     C was squashed or rebased                   in effect if HEAD's text has the fix's result
///     C was reset away or reverted                not in effect, because HEAD's text lacks the result
///     a later commit restored the old lines       not in effect, although HEAD descends from C
class AppliedFixes : private RelatedFixes {
public:
  /// The tracker also recognises the fixes of `findings` where someone else has applied them. `findings` must outlive
  /// this object.
  AppliedFixes(RepoState state, std::span<const Finding> findings) : state_(std::move(state)), findings_(findings) {}
  AppliedFixes(const AppliedFixes&) = delete;
  AppliedFixes& operator=(const AppliedFixes&) = delete;
  ~AppliedFixes() override = default;

  /// Returns a tracker that knows the ledger's fixes and the findings' fixes.
  Tracker& tracker() { return tracker_; }

  /// Rebuilds a fix from its stored form. Returns nothing if the text of its baseline has been lost.
  std::optional<FileFix> fix_of(const StoredFix& part) const { return part.bind(state_.stored_text(part.baseline)); }
  /// Whether the entry's fix is in effect: at HEAD, or in the working files if it was a fix of uncommitted work.
  bool is_in_effect(const LedgerEntry& entry);
  /// Whether the texts that `read` gives for `layer` have the result of the entry's fix.
  bool is_present(const LedgerEntry& entry, Layer layer, const ReadText& read);
  /// Returns the change of `baseline` that our commits in HEAD's history have made.
  Change committed_change(const std::string& path, const Text& baseline);
  /// Whether the ledger has a fix for this finding that is in effect.
  bool has_fixed(const Finding& finding);

private:
  std::vector<RecordedFix> recorded(const FileFix& fix) override;
  FileFixes offered(const FileFix& fix) override;
  /// Whether the lines that `part` edited are, at HEAD, as they were before the fix.
  bool is_taken_back(const StoredFix& part);
  /// Whether `edit` inserted a line that is still in `now`, but elsewhere, as after sorting imports.
  bool is_moved_insertion(const FileFix& fix, const Replacement& edit, const Text& now);
  RecordedFix::State state_of(const LedgerEntry& entry);
  /// Makes the ledger, which is read lazily, read every entry that concerns `findings_`.
  void read_entries_of_findings();
  /// Fills `is_in_history_` for all commits that may be asked about, so that git is not started once for each.
  void read_history();

  RepoState state_;
  std::span<const Finding> findings_;
  std::optional<std::unordered_map<std::string, FileFixes>> offered_by_path_;
  /// For each recorded commit, whether HEAD descends from it and `git revert` has not reverted it.
  std::unordered_map<ObjectId, bool> is_in_history_;
  Tracker tracker_{*this};
  Tracker at_start_{*this};  ///< This tracker stays at `state_` while a run advances `tracker_`.
};

}  // namespace fixwright
