#pragma once

#include <map>

#include "server/lsp/client.hpp"
#include "server/lsp/findings/editor_model.hpp"
#include "server/lsp/worker.hpp"

namespace fixwright::lsp {

/// Makes sure that a committed fix which is only in a buffer also reaches the disk. Writing a file under its open
/// buffer would cause a conflict in the editor, so the write is deferred. Only the event loop's thread may call the
/// public members, and their paths are absolute unless noted.
///
/// For example, a fix to a.c is committed while its buffer has unsaved edits. `add` records that, and then:
///   - The user saves a.c. The disk has the fix, so `saved` drops the write.
///   - The user closes a.c without saving. `closed` writes the fix to disk.
///   - The user reverts the buffer to the disk's text. `changed` applies the fix to the buffer again, once.
///   - The editor exits. `finish` keeps the write for the next server, which calls `take_over`.
class DeferredWriteKeeper {
public:
  /// `worker` must be the worker that runs commands, so that a write never overlaps a fix.
  DeferredWriteKeeper(Client& client, Worker& worker) : client_(client), worker_(worker) {}

  void add(const Scope& scope, const std::string& path);
  /// Takes over the writes that an earlier server left. These `paths` are relative to the repository root. A file that
  /// the editor does not open within a few seconds is written.
  void take_over(const Scope& scope, const Strings& paths);

  /// If the buffer was reverted to the disk's text, applies the fix to it again.
  void changed(const std::string& path);
  void saved(const std::string& path);
  void closed(const std::string& path);
  /// Drops the writes that no longer apply, for example because the file has been written since.
  void drop_obsolete(const EditorModel& model);
  /// Flushes the writes, except for buffers with other unsaved edits, which the editor may restore at its next start.
  void finish();

private:
  struct PendingWrite {
    Scope scope;
    std::string path;       ///< The path is relative to the repository root.
    bool restored = false;  ///< The fix is applied again only once, since a second revert is deliberate.
  };

  void on_worker(std::function<void()> action);
  /// Applies the fix to the reverted buffer. Runs on the worker.
  void restore(const PendingWrite& write);

  Client& client_;
  Worker& worker_;
  std::map<std::string, PendingWrite> deferred_;
};

}  // namespace fixwright::lsp
