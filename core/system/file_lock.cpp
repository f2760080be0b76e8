#include "core/system/file_lock.hpp"

#include <fcntl.h>
#include <sys/file.h>

#include <cerrno>

#include "core/system/group_access.hpp"

namespace fixwright {

FileLock::FileLock(const std::string& path) {
  make_directories(parent_of(path));
  file_ = Descriptor(::open(path.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0666));
  if (!file_) fail_on_file("open", path);
  grant_group_access(parent_of(parent_of(path)), path);
}

FileLock FileLock::wait_for(const std::string& path, Sharing sharing) {
  FileLock lock(path);
  while (::flock(lock.descriptor(), sharing == Sharing::shared ? LOCK_SH : LOCK_EX) != 0) {
    if (errno != EINTR) fail_on_file("lock", path);
  }
  return lock;
}

std::optional<FileLock> FileLock::try_take(const std::string& path) {
  FileLock lock(path);
  if (::flock(lock.descriptor(), LOCK_EX | LOCK_NB) == 0) return lock;
  if (errno != EWOULDBLOCK) fail_on_file("lock", path);
  return std::nullopt;
}

}  // namespace fixwright
