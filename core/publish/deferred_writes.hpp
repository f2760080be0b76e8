#pragma once

#include <map>
#include <optional>
#include <string>

#include "core/workspace/repo_state.hpp"

namespace fixwright {

bool has_deferred_writes(const StateDirectory& directory);

/// Writes that the disk is owed. A fix for an open file goes to the editor's buffer, and the disk must not change
/// under that buffer. If the user never saves it, we write the fix when the file is closed or the editor has gone.
class DeferredWrites {
public:
  explicit DeferredWrites(const RepoState& state);

  /// From `disk` to what it should hold; empty if nothing is owed, or if the file has been written since.
  /// Nor is anything owed to a file that is as HEAD has it, as after a reset or on another branch.
  std::optional<FileChange> owed(const std::string& path, const FileText& disk) const;

  void record(const std::string& path, const FileChange& change);
  void cancel(const std::string& path);
  /// Cancels those whose files have been written since, lest they fall due again when a file returns to its old text.
  void drop_obsolete();
  /// Writes what is owed, if the file is as it was then.
  void flush(const std::string& path);
  /// All files that are owed a write, unless an editor is running.
  Strings abandoned() const;
  void flush_abandoned();

  /// An editor holds this for as long as it runs.
  static FileLock editor_lock(const StateDirectory& state);

private:
  RepoState state_;
  std::map<std::string, StoredFix> deferred_;
};

}  // namespace fixwright
