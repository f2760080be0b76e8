#pragma once

#include <mutex>
#include <optional>
#include <string>

#include "core/app/watch/findings_watch.hpp"
#include "core/system/file_lock.hpp"

namespace fixwright {

/// An editor's access to the deferred writes of a work tree. A fix for an open file goes to the editor's buffer, and
/// the write to the disk is deferred, because the file must not change under that buffer. The editor then settles it:
///
///     writes.attach_editor();  // Before the first fix.
///     writes.cancel("a.c");    // The user saved the buffer, so the disk has the fix.
///     writes.flush("b.c");     // The user closed the buffer without saving it.
///
/// Paths are relative to the repository root. Any thread may call, and calls wait for each other. They do not wait for
/// `Engine::fix` or `Engine::undo`, so do not flush or cancel while either is running.
class DeferredWriteStore {
public:
  DeferredWriteStore(std::string directory, FindingsWatch& watch) : directory_(std::move(directory)), watch_(watch) {}

  /// Flushes the writes that earlier editors have abandoned, and declares that an editor is running. No other process
  /// flushes deferred writes from then on.
  void attach_editor();
  /// Returns the paths of the abandoned writes. If there are any, it attaches the editor without flushing them.
  Strings take_over();

  /// Returns the change that the file still needs, if any.
  std::optional<FileChange> find(const std::string& path);
  /// Writes the fix to the disk, unless the file has changed since the write was deferred.
  void flush(const std::string& path);
  void cancel(const std::string& path);
  /// Cancels the writes whose files have changed since they were deferred.
  void drop_obsolete();

private:
  RepoState read_state() const;

  std::string directory_;
  FindingsWatch& watch_;
  std::mutex mutex_;
  std::optional<FileLock> editor_lock_;
};

}  // namespace fixwright
