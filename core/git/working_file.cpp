#include "core/git/working_file.hpp"

#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <climits>

#include "core/base/digest.hpp"
#include "core/base/error.hpp"
#include "core/system/files.hpp"
#include "core/system/platform.hpp"

namespace fixwright {
namespace {

std::string temporary_path_for(const std::string& root, const std::string& path) {
  return join_path(join_path(root, parent_of(path)), ".fixwright-" + Digest().add(path).hex());
}

/// Removes the parents of a deleted file that have become empty, as git does.
void remove_empty_parents(const std::string& root, const std::string& path) {
  for (auto directory = parent_of(path); !directory.empty(); directory = parent_of(directory)) {
    if (::rmdir(join_path(root, directory).c_str()) != 0) return;
  }
}

bool is_too_long(const std::string& root, const std::string& path, const std::string& existing_directory) {
  const auto limit = ::pathconf(join_path(root, existing_directory).c_str(), _PC_NAME_MAX);
  const auto exceeds_limit = [&](auto name) { return limit > 0 && name.size() > static_cast<std::size_t>(limit); };
  return std::ranges::any_of(split(path, '/'), exceeds_limit) ||
         std::max(join_path(root, path).size(), temporary_path_for(root, path).size()) >= PATH_MAX;
}

}  // namespace

FileText read_working_file(const std::string& root, const std::string& path) {
  const auto file = join_path(root, path);
  auto bytes = file_info(file).kind == FileKind::regular ? read_file(file) : std::nullopt;
  return bytes ? FileText(std::move(*bytes)) : std::nullopt;
}

std::string reason_not_writable(const std::string& root, const std::string& path) {
  const auto file = join_path(root, path);
  const auto kind = file_info(file).kind;
  if (kind == FileKind::link) return path + " is a symbolic link";
  if (kind != FileKind::regular && kind != FileKind::missing) return path + " is not a regular file";
  if (kind == FileKind::regular && ::access(file.c_str(), W_OK) != 0) return path + " is read-only";
  std::string nearest_existing;
  for (auto directory = parent_of(path); !directory.empty(); directory = parent_of(directory)) {
    const auto directory_kind = file_info(join_path(root, directory)).kind;
    if (directory_kind != FileKind::directory && directory_kind != FileKind::missing)
      return directory + " is not a directory";
    if (directory_kind == FileKind::directory && nearest_existing.empty()) nearest_existing = directory;
  }
  if (kind == FileKind::missing && is_too_long(root, path, nearest_existing))
    return fmt::format("the name {} is too long for this file system. Choose a shorter one", path);
  if (::access(join_path(root, nearest_existing).c_str(), W_OK) != 0)
    return fmt::format("the directory of {} is read-only", path);
  return {};
}

PendingWrite& PendingWrite::write() {
  if (const auto obstacle = reason_not_writable(root_, path_); !obstacle.empty()) fail("{}", obstacle);
  if (!file_.after) return *this;
  const auto temporary = temporary_path_for(root_, path_);
  struct stat old {};
  if (::lstat(join_path(root_, path_).c_str(), &old) != 0) {
    write_file(temporary, file_.after->view(), file_.executable.value_or(false) ? 0777 : 0666);
    return *this;
  }
  write_file(temporary, file_.after->view(), 0600);
  unsigned permissions = old.st_mode & 07777U;
  if (file_.executable) {
    permissions &= ~0111U;
    if (*file_.executable) permissions |= (permissions & 0444U) >> 2U;  // Whoever may read the file may execute it.
  }
  // This may fail, because only root can change a file's owner.
  std::ignore = ::chown(temporary.c_str(), old.st_uid, old.st_gid);
  ::chmod(temporary.c_str(), permissions);
  return *this;
}

PendingWrite::~PendingWrite() {
  if (!finished_) clean_up(root_, path_);
}

bool PendingWrite::finish() {
  if (read_working_file(root_, path_) != file_.before) return false;
  const auto target = join_path(root_, path_);
  if (file_.after) {
    // ext4 starts flushing a file when it is renamed over another, which protects the user's work against a power cut.
    // A committed file needs no protection, and an exchange is equally atomic and several times quicker.
    const auto temporary = temporary_path_for(root_, path_);
    // The target goes first, so that file watchers see it deleted and then created. In the other order the two events
    // cancel out, and VS Code does not reload the file.
    if (is_committed_ && platform::exchange_files(target, temporary)) {
      remove_path(temporary);
    } else {
      rename_file(temporary, target);
    }
  } else {
    if (::unlink(target.c_str()) != 0) fail_on_file("remove", target);
    remove_empty_parents(root_, path_);
  }
  finished_ = true;
  return true;
}

void PendingWrite::clean_up(const std::string& root, const std::string& path) {
  if (::unlink(temporary_path_for(root, path).c_str()) == 0) remove_empty_parents(root, path);
}

}  // namespace fixwright
