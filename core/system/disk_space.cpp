#include "core/system/disk_space.hpp"

#include <sys/statvfs.h>

#include <cstdint>

#include "core/base/error.hpp"

namespace fixwright {

void fail_if_disk_is_full(const std::string& directory) {
  // A program that fails usually removes its unfinished files, so a little room may be free again.
  constexpr std::uint64_t min_bytes = 1U << 20U;
  constexpr std::uint64_t min_files = 8;
  struct statvfs disk {};
  if (::statvfs(directory.c_str(), &disk) != 0 || (disk.f_flag & ST_RDONLY) != 0) return;
  // A file system that has no such limit, or does not know it, gives a total of zero.
  const bool lacks_bytes = disk.f_blocks != 0 && std::uint64_t{disk.f_bavail} * disk.f_frsize < min_bytes;
  const bool lacks_files = disk.f_files != 0 && disk.f_favail < min_files;
  if (lacks_bytes || lacks_files)
    fail("the disk is full: no space is left for {}. Free some space, and try again.", directory);
}

}  // namespace fixwright
