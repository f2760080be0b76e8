#pragma once

#include <deque>
#include <map>
#include <set>
#include <span>
#include <unordered_map>

#include "core/model/finding.hpp"
#include "core/tracking/commit_copies.hpp"
#include "core/tracking/fix_replay.hpp"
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
///     the same, but the result is elsewhere now   in effect, because the old lines are only a look-alike
class AppliedFixes : private RelatedFixes {
public:
  /// The tracker also recognises the fixes of `findings` where someone else has applied them. `findings` must outlive
  /// this object.
  AppliedFixes(RepoState state, const Findings& findings) : state_(std::move(state)), findings_(findings) {}
  AppliedFixes(RepoState state, Findings&& findings) = delete;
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
  /// Whether the entry's fix could be made in those texts, because its lines are as they were before it.
  bool fits(const LedgerEntry& entry, Layer layer, const ReadText& read);
  /// Whether HEAD has the entry's lines as they were before its fix, and has the fix's result nowhere else.
  bool is_taken_back(const LedgerEntry& entry);

  /// Returns the change that undoes one of the entry's parts in `text`, or nothing if its result is not there intact.
  std::optional<FileChange> withdraw(const LedgerEntry& entry, const StoredFix& part, const FileText& text,
                                     Layer layer);
  /// Like `is_present`, but also true if the result cannot be recognised only because later fixes border on it.
  bool can_withdraw(const LedgerEntry& entry, Layer layer, const ReadText& read);

  /// Whether HEAD descends from the entry's own commit, and `git revert` has not reverted that.
  bool is_in_history(const LedgerEntry& entry);
  /// Whether a commit that has replaced the entry's own, as a squash does, has the entry's trailer.
  bool is_named_in_history(const LedgerEntry& entry);
  /// Whether HEAD's history has the fix's commit or a copy of it, and no undo of it.
  bool commit_stands(const LedgerEntry& entry);
  /// Whether the fix has been undone in place, or by a commit in HEAD's history.
  bool is_undone(const LedgerEntry& entry);

  /// Returns the change of `baseline` that our commits in HEAD's history have made.
  Change committed_change(const std::string& path, const Text& baseline);
  /// Whether the ledger has a fix for this finding that is in effect.
  bool has_fixed(const Finding& finding);

private:
  std::vector<RecordedFix> recorded(const FileFix& fix) override;
  FileFixes offered(const FileFix& fix) override;
  /// Whether the lines that `part` edited are, at HEAD, as they were before the fix.
  bool is_taken_back(const StoredFix& part);
  /// How HEAD's text differs from one baseline of its file.
  struct LaterLines {
    Change committed;             ///< Our commits' change of the baseline.
    Text with_committed;          ///< The result of that change.
    std::set<std::string> added;  ///< HEAD's trimmed lines that neither the baseline nor a present fix explains.
  };
  const LaterLines& later_lines(const FileFix& fix, const Text& now);
  /// Whether a line that the fix wrote is at HEAD, but not in the fix's place, as after sorting imports.
  bool has_moved_result(const FileFix& fix, const Text& now);
  /// The ledger's edits of one file, and their undos, oldest first.
  struct FileHistory {
    std::deque<FileFix> fixes;
    std::vector<FileEvent> events;
    std::map<std::string, std::size_t> positions;  ///< The position of each fix among the events, by its entry's name.
  };
  const FileHistory& history_of(const std::string& path, Layer layer);
  std::optional<Change> withdraw_past_later_fixes(const LedgerEntry& entry, const std::string& path, const Text& text,
                                                  Layer layer);
  RecordedFix::State state_of(const LedgerEntry& entry);
  /// Makes the ledger, which is read lazily, read every entry that concerns `findings_`.
  void read_entries_of_findings();
  /// Fills `is_in_history_` for all commits that may be asked about, so that git is not started once for each.
  void read_history();

  RepoState state_;
  const Findings& findings_;
  std::optional<std::unordered_map<std::string, FileFixes>> offered_by_path_;
  /// For each recorded commit, whether HEAD descends from it and `git revert` has not reverted it.
  std::unordered_map<ObjectId, bool> is_in_history_;
  CommitCopies copies_{state_};
  std::map<std::pair<std::string, std::string>, LaterLines> later_lines_;  ///< The key is a path and a baseline's id.
  std::map<std::pair<std::string, Layer>, FileHistory> file_histories_;
  std::size_t replayed_events_ = 0;
  Tracker tracker_{*this};
  Tracker at_start_{*this};  ///< This tracker stays at `state_` while a run advances `tracker_`.
};

}  // namespace fixwright
