#pragma once

#include <optional>
#include <string>

#include "core/text/patch.hpp"

namespace fixwright {

/// Returns the content of `root/path`, or nothing if that is not a regular file.
FileText read_working_file(const std::string& root, const std::string& path);

/// Returns the reason why `root/path` cannot be written, or an empty string if it can.
std::string reason_not_writable(const std::string& root, const std::string& path);

/// Changes a working file in two steps. `write` puts the new content into a temporary file in the same directory, and
/// `finish` renames that into place. Once `write` has succeeded, a full disk can no longer stop the change.
class PendingWrite {
public:
  /// `is_committed` promises that git has the file's current content, so a power cut cannot lose any of the user's
  /// work.
  PendingWrite(std::string root, std::string path, FileChange file, bool is_committed = false)
      : root_(std::move(root)), path_(std::move(path)), file_(std::move(file)), is_committed_(is_committed) {}
  PendingWrite(const PendingWrite&) = delete;
  PendingWrite& operator=(const PendingWrite&) = delete;
  ~PendingWrite();

  const std::string& path() const { return path_; }
  const FileChange& file() const { return file_; }

  /// Writes the temporary file, with the original's permissions and owner. Throws if the file cannot be written.
  PendingWrite& write();
  /// Atomically replaces or removes the file. Returns false, and changes nothing, if the file no longer has the content
  /// that the change was computed from.
  bool finish();

  /// Removes the temporary file for `path`, which a killed process may not have removed.
  static void clean_up(const std::string& root, const std::string& path);

private:
  std::string root_;
  std::string path_;
  FileChange file_;
  bool is_committed_;
  bool finished_ = false;
};

}  // namespace fixwright
