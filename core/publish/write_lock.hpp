#pragma once

#include <optional>
#include <stop_token>

#include "core/system/file_lock.hpp"
#include "core/workspace/repo_state.hpp"

namespace fixwright {

/// Held by the one process that may change a work tree. Taking it finishes whatever a killed run left half done.
class WriteLock {
public:
  /// Waits for another fixwright. Throws if stopped while waiting.
  WriteLock(const std::shared_ptr<const Workspace>& workspace, const std::stop_token& stop);

  /// For commands that only look: finishes what a killed run left, unless a run is under way.
  static void recover_if_idle(const std::shared_ptr<const Workspace>& workspace);

  /// A state that no other fixwright will change.
  RepoState read() const { return RepoState(workspace_); }
  /// A child that inherits this holds the lock too.
  int descriptor() const { return lock_.descriptor(); }

private:
  WriteLock(std::shared_ptr<const Workspace> workspace, FileLock lock);

  std::shared_ptr<const Workspace> workspace_;
  FileLock lock_;
};

/// Brings one working file to the result of `write`, whether it is still as it was, is done already, or has been
/// edited elsewhere since. False if the user's edits are in the way.
bool finish_write(const RepoState& state, const StoredFix& write);

}  // namespace fixwright
