#pragma once

#include <map>
#include <optional>
#include <string>

#include "core/model/refusal.hpp"
#include "core/text/patch.hpp"
#include "server/lsp/client.hpp"

namespace fixwright::lsp {

/// Applies changes to the editor's buffers, and confirms that the buffers really changed. It runs on a worker. Paths
/// are relative to `root`. Texts have the form of the working tree's files, BOM included.
///
/// For example, a.c is open and has unsaved edits:
///     auto text = editor.working_text("a.c", disk);  // Returns the buffer's text, and remembers it.
///     editor.takes("a.c", change);                   // True: LSP edits can express this change to `text`.
///     editor.deliver({{"a.c", change}});             // Sends `applyEdit`, and waits for the matching `didChange`.
///     editor.save("a.c", false);                     // False: saving would write the user's edits too.
/// If the user types between `working_text` and `deliver`, `deliver` refuses and changes nothing.
class BufferEditor {
public:
  BufferEditor(Client& client, std::string root) : client_(client), root_(std::move(root)) {}

  /// Returns the text that a fix must be applied to: the buffer's text if the file is open, otherwise `disk`. An
  /// unmodified buffer that does not match the file's bytes also gives `disk`. Call this before `takes`, `deliver` or
  /// `save`.
  FileText working_text(const std::string& path, const FileText& disk);
  /// Returns whether the change is to be made in the buffer. If not, it must be made on disk, and this throws if that
  /// would conflict with unsaved edits.
  bool takes(const std::string& path, const FileChange& change);
  /// Edits the buffers. If any edit is not confirmed, this rolls back the others and returns a refusal.
  std::optional<Refusal> deliver(const Patch& patch);
  /// Reverts a delivered patch. Returns the files in which that failed.
  Strings take_back(const Patch& patch);
  /// Asks the editor to save the buffer, and returns whether it did. This needs the `fixwright/save` extension. The
  /// user's own unsaved edits are saved too only if the fix is `committed`, since `git commit -a` would otherwise
  /// revert it.
  bool save(const std::string& path, bool committed);

private:
  /// A buffer as it was at the last call of `working_text`.
  struct BufferState {
    Buffer buffer;
    bool modified;      ///< The buffer has unsaved edits.
    bool unreliable;    ///< The editor cannot hold the file's exact bytes, or has not reloaded the file yet.
    bool prefers_disk;  ///< The editor would rather reload the file than save it, since saving would run formatters.
  };
  struct SyncedBuffer {
    std::optional<Buffer> buffer;
    std::optional<bool> modified;  ///< Only a client with `fixwright/inspect` reports this.
    bool prefers_disk = false;
  };

  SyncedBuffer synced_buffer(const std::string& path);
  void require_no_unsaved_text(const std::string& path, const FileChange& creation);
  /// Returns the files' buffers, or nothing if any was edited or closed since `working_text`.
  std::optional<std::map<std::string, Buffer>> unchanged_buffers(const Patch& patch);
  bool send(const Patch& patch, const std::map<std::string, Buffer>& buffers);
  bool wait_for_change(const std::string& path, const FileChange& change, double deadline);

  Client& client_;
  std::string root_;
  std::map<std::string, BufferState> states_;
};

}  // namespace fixwright::lsp
