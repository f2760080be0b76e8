#pragma once

#include <map>
#include <unordered_map>

#include "core/workspace/repo_state.hpp"

namespace fixwright {

/// Looks in HEAD's history for the commits that have taken the place of the ledger's commits. A rebase, an amend and a
/// cherry-pick give a commit a new id, but keep its trailers and its author's time. A squash keeps at most the
/// trailers.
class CommitCopies {
public:
  enum class Trace : std::uint8_t {
    none,
    named,  ///< A commit has the entry's trailer. It may be a squash, or the fix of another finding with that id.
    copy,   ///< A commit has the entry's trailer and its author's time, and has not been reverted.
  };

  explicit CommitCopies(const RepoState& state) : state_(state) {}

  /// The entry must have a commit. That commit itself, and its ancestors, are not looked at.
  Trace trace_of(const LedgerEntry& entry);

private:
  /// Maps a trailer line to the author's time of each commit that has it.
  using Trailers = std::unordered_map<std::string, Strings>;

  /// Returns an empty string if git no longer has the commit.
  std::string author_time_of(const ObjectId& commit);
  /// Reads the commits that HEAD has and `since` lacks. If `since` is empty, that is the whole history.
  Trailers read_trailers(const ObjectId& since) const;

  const RepoState& state_;
  std::unordered_map<ObjectId, std::string> author_times_;  ///< This has the commits of the ledger only.
  std::map<std::string, Trailers> trailers_by_run_;
};

}  // namespace fixwright
