#pragma once

#include <optional>
#include <string>

#include "core/text/patch.hpp"

namespace fixwright {

/// Empty unless `root/path` is a regular file.
FileText read_working_file(const std::string& root, const std::string& path);

/// Why `root/path` cannot be written; empty if it can.
std::string obstacle_to_writing(const std::string& root, const std::string& path);

/// A working file's next content, written beside it. Once that has worked, a full disk can no longer stop the change.
class PendingWrite {
public:
  /// `is_committed` says that git holds the file's present bytes, so that nothing of the user's is in it.
  PendingWrite(std::string root, std::string path, FileChange file, bool is_committed = false)
      : root_(std::move(root)), path_(std::move(path)), file_(std::move(file)), is_committed_(is_committed) {}
  PendingWrite(const PendingWrite&) = delete;
  PendingWrite& operator=(const PendingWrite&) = delete;
  ~PendingWrite();

  const std::string& path() const { return path_; }
  const FileChange& file() const { return file_; }

  /// Keeps the file's permissions and owner. Throws if it cannot be written.
  PendingWrite& write();
  /// Puts it in place in one step, if the file still has the bytes that the change was computed on.
  bool finish();

  /// Removes what a killed process left beside `path`.
  static void clean_up(const std::string& root, const std::string& path);

private:
  std::string root_;
  std::string path_;
  FileChange file_;
  bool is_committed_;
  bool finished_ = false;
};

}  // namespace fixwright
