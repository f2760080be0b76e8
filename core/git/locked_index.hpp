#pragma once

#include <optional>
#include <stop_token>
#include <string>

#include "core/git/hooks.hpp"
#include "core/git/listing.hpp"

namespace fixwright {

/// Holds git's own index.lock, so that no git command can stage, commit or switch branch while we publish.
///
/// The steps are ordered so that the index is built before the branch moves, and is installed by a single rename:
///
///     LockedIndex index(repository, run_lock, hooks, stop);  // Creates .git/index.lock.
///     index.prepare(changes, listing);                       // Writes .git/index.fixwright.
///     index.move_branch(old_head, new_head, "fix");          // Moves the branch, unless someone else has.
///     // ... The caller writes the working files ...
///     index.install();                                       // Renames index.fixwright to index.
///
/// The destructor releases the lock, and deletes a next index that was not installed.
///
/// The lock is created as a hard link to a file that says "held by fixwright", so it never exists without that text.
/// After a crash, the next run can therefore distinguish our stale lock from another process's live one.
class LockedIndex {
public:
  /// Takes the lock. Throws if another process still holds it after ten seconds. Our git children inherit the
  /// descriptor `run_lock`, so if we are killed, the next run waits until they have finished. If `hooks` is empty, they
  /// run no hooks.
  LockedIndex(const Repository& repository, int run_lock, const std::optional<PublishingHooks>& hooks,
              const std::stop_token& stop);
  LockedIndex(const LockedIndex&) = delete;
  LockedIndex& operator=(const LockedIndex&) = delete;
  ~LockedIndex();

  /// Writes the next index, which is the real one plus `changes`, to a separate file. The changed entries keep the
  /// skip-worktree and assume-unchanged bits that they have in `current`.
  void prepare(const EntryChanges& changes, const IndexListing& current);
  /// Moves the checked-out branch from `from` to `to`, with `reason` in the reflog. Throws if it is no longer at
  /// `from`.
  void move_branch(const ObjectId& from, const ObjectId& to, const std::string& reason) const;
  /// Records the working files' stat data in the next index, and then replaces the real index with it.
  void install();

  /// Returns whether index.lock exists and a fixwright process, running or killed, has made it.
  static bool is_locked_by_fixwright(const Repository& repository);
  /// Removes our lock and temporary files, but never another process's lock. The caller must hold the run lock.
  static void remove_stale_lock(const Repository& repository);

private:
  Command command(Strings arguments, std::string input = {}) const;
  Command command_on_next_index(Strings arguments, std::string input = {}) const;

  /// Records the changed files' stat data in the next index without starting git. Returns false if git must do it, as
  /// when a working file is not byte for byte equal to its blob.
  bool try_refresh_without_git() const;
  Strings refresh_arguments() const;

  const Repository& repository_;
  EntryChanges changes_;
  int run_lock_;
  bool runs_hooks_;
};

}  // namespace fixwright
