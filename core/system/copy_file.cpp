#include "core/system/copy_file.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <cerrno>

#include "core/system/platform.hpp"

namespace fixwright {
namespace {

void copy_bytes(const Descriptor& source, const std::string& from, const std::string& to) {
  const Descriptor target(::open(to.c_str(), O_WRONLY | O_CREAT | O_NOFOLLOW | O_CLOEXEC, 0600));
  if (!target) fail_on_file("write", to);
  std::array<char, 65536> block;
  while (const auto count = ::read(source.get(), block.data(), block.size())) {
    if (count < 0 && errno == EINTR) continue;
    if (count < 0) fail_on_file("read", from);
    write_all(target.get(), {block.data(), static_cast<std::size_t>(count)}, to);
  }
}

}  // namespace

bool copy_regular_file(const std::string& from, const std::string& to, const FileInfo& info) {
  remove_path(to);
  if (exists(to)) fail_on_file("replace", to);
  const Descriptor source(::open(from.c_str(), O_RDONLY | O_CLOEXEC));
  if (!source && (errno == ENOENT || errno == EACCES)) return false;
  if (!source) fail_on_file("read", from);
  if (!platform::clone_file(source, to)) copy_bytes(source, from, to);
  ::chmod(to.c_str(), info.permissions & 0777U);
  // The time is set last, so that a copy which was interrupted does not look complete.
  set_modified(to, info.modified_ns);
  return true;
}

}  // namespace fixwright
