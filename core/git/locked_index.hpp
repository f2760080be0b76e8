#pragma once

#include <optional>
#include <stop_token>
#include <string>

#include "core/git/hooks.hpp"
#include "core/git/listing.hpp"

namespace fixwright {

/// git's own index.lock, held by us. While it is, no git command can stage, commit or switch branch.
///
/// The lock is a hard link to a file of ours, so it holds our signature from its first instant. By that a later run
/// tells our leftover from another process's lock.
class LockedIndex {
public:
  /// Waits ten seconds for another process's lock and then throws. Children inherit `run_lock`, so that one which
  /// outlives a killed run finishes before the next run looks. Without `hooks`, none runs.
  LockedIndex(const Repository& repository, int run_lock, const std::optional<PublishingHooks>& hooks,
              const std::stop_token& stop);
  LockedIndex(const LockedIndex&) = delete;
  LockedIndex& operator=(const LockedIndex&) = delete;
  ~LockedIndex();

  /// Makes the next index beside the real one. `current` gives the flags that the changed entries must keep.
  void prepare(const EntryChanges& changes, const IndexListing& current);
  /// Moves the checked-out branch from `from` to `to`; throws if it is elsewhere by now.
  void move_branch(const ObjectId& from, const ObjectId& to, const std::string& reason) const;
  /// Records the working files' times in the next index, and makes that the real one.
  void install();

  /// Removes our own leftover lock, and no other. The caller holds the run lock.
  static void clear_leftovers(const Repository& repository);

private:
  Command command(Strings arguments, std::string input = {}) const;
  Command on_draft(Strings arguments, std::string input = {}) const;

  /// Records the changed files' times without git, if each is byte for byte its blob.
  bool refresh_plain_files() const;

  const Repository& repository_;
  EntryChanges changes_;
  int run_lock_;
  bool runs_hooks_;
};

}  // namespace fixwright
