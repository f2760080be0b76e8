#pragma once

#include <functional>
#include <memory>
#include <stop_token>

#include "core/workspace/repo_state.hpp"

namespace fixwright {

/// The right to change a work tree, which one fixwright process holds at a time. Taking it finishes whatever a killed
/// run left half done.
class WriteLock {
public:
  /// Waits until no other fixwright holds the lock. Throws if it is stopped while waiting.
  WriteLock(const std::shared_ptr<const Workspace>& workspace, const std::stop_token& stop);

  /// Finishes what a killed run left, unless another run holds the lock. Commands that only read call this.
  static void recover_if_idle(const std::shared_ptr<const Workspace>& workspace);

  /// Calls `recover_if_idle` if our index.lock is there. Every request calls this, even a dry run, because git cannot
  /// work until that lock is gone. The journal is finished with it, so that the user does not commit an outdated index.
  static void free_index_if_idle(const std::shared_ptr<const Workspace>& workspace);

  /// Returns whether our index.lock is there although no run is under way.
  static bool is_index_lock_abandoned(const Workspace& workspace);

  /// Calls `action` while holding the lock, unless a run holds it.
  static void run_if_idle(const Workspace& workspace, const std::function<void()>& action);

  /// Returns the repository's state, which no other fixwright can change while the lock is held.
  RepoState read() const { return RepoState(workspace_); }
  /// A child process that inherits this descriptor holds the lock too.
  int descriptor() const { return lock_.descriptor(); }

private:
  WriteLock(std::shared_ptr<const Workspace> workspace, FileLock lock);

  std::shared_ptr<const Workspace> workspace_;
  FileLock lock_;
};

}  // namespace fixwright
