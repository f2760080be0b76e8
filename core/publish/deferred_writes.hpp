#pragma once

#include <map>

#include "core/state/stored_fix.hpp"
#include "core/workspace/repo_state.hpp"

namespace fixwright {

bool has_deferred_writes(const StateDirectory& directory);

/// The committed fixes that are in an editor's buffer but not yet on disk.
///
/// A fix for an open file goes to the buffer, and the disk must not change under that buffer. If the user never saves
/// it, the file on disk would look like a revert of the commit. So the write is stored, and is made when the file is
/// closed or the editor has gone.
class DeferredWrites {
public:
  explicit DeferredWrites(const RepoState& state);

  /// Returns the change from `disk` to the text that the file should have. Returns nothing if no write is stored, if
  /// the file has been written since, or if it is as HEAD has it, as after a reset or on another branch.
  std::optional<FileChange> pending(const std::string& path, const FileText& disk) const;
  void record(const std::string& path, const FileChange& change);
  void cancel(const std::string& path);
  /// Cancels the writes that are no longer pending. They would otherwise apply again if a file went back to its old
  /// text.
  void drop_obsolete();
  /// Makes the write if it is still pending, and forgets it.
  void flush(const std::string& path);
  /// Returns the files with a stored write, or none while an editor is running, since it may still save them.
  Strings abandoned() const;
  void flush_abandoned();

  /// An editor holds this shared lock for as long as it runs.
  static FileLock editor_lock(const StateDirectory& state);

private:
  RepoState state_;
  std::map<std::string, StoredFix> writes_;
};

}  // namespace fixwright
