#pragma once

#include <span>
#include <unordered_map>

#include "core/model/finding.hpp"
#include "core/tracking/tracker.hpp"
#include "core/workspace/repo_state.hpp"

namespace fixwright {

/// The ledger's claims, held against the history and the files of one moment.
class AppliedFixes : private RelatedFixes {
public:
  /// The fixes of `findings` are recognised where someone else has applied them.
  AppliedFixes(RepoState state, std::span<const Finding> findings) : state_(std::move(state)), findings_(findings) {}
  AppliedFixes(const AppliedFixes&) = delete;
  AppliedFixes& operator=(const AppliedFixes&) = delete;
  ~AppliedFixes() override = default;

  Tracker& tracker() { return tracker_; }

  /// Empty if its baseline has been lost.
  std::optional<FileFix> fix_of(const StoredFix& part) const { return part.bind(state_.kept_text(part.baseline)); }
  /// Whether the fix is in effect at HEAD: by its commit, or after a squash or rebase by its result.
  bool is_in_effect(const LedgerEntry& entry);
  bool has_fixed(const Finding& finding);

private:
  std::vector<RecordedFix> recorded(const FileFix& fix) override;
  FileFixes offered(const FileFix& fix) override;
  /// Whether HEAD has the part's place as it was before the fix.
  bool is_taken_back(const StoredFix& part);
  bool has_moved(const FileFix& fix, const Replacement& edit, const Text& now);
  RecordedFix::State state_of(const LedgerEntry& entry);
  /// Asks git about all commits that may come up, at once.
  void read_history();

  RepoState state_;
  std::span<const Finding> findings_;
  std::optional<std::unordered_map<std::string, FileFixes>> offered_;
  /// For recorded commits, whether HEAD descends from them and `git revert` has not taken them back.
  std::unordered_map<ObjectId, bool> history_;
  Tracker tracker_{*this};
  Tracker at_head_{*this};  ///< It stays at HEAD while a run moves the other on.
};

}  // namespace fixwright
