#include "core/system/open_directory.hpp"

#include <dirent.h>
#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <memory>

namespace fixwright {
namespace {

/// Returns `missing` if the entry does not tell its kind, or if the kind is a rare one.
FileKind listed_kind(const dirent& entry) {
  switch (entry.d_type) {
    case DT_REG: return FileKind::regular;
    case DT_DIR: return FileKind::directory;
    case DT_LNK: return FileKind::link;
    default: return FileKind::missing;
  }
}

}  // namespace

OpenDirectory::OpenDirectory(const std::string& path)
    : descriptor_(::open(path.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC)) {}

std::vector<OpenDirectory::Entry> OpenDirectory::entries() const {
  // FUSE lists this number for every entry of a file system that does not supply inode numbers.
  constexpr std::uint64_t unknown_inode = 0xffffffff;
  std::vector<Entry> found;
  if (!descriptor_) return found;
  const auto close = [](DIR* open) { ::closedir(open); };
  const std::unique_ptr<DIR, decltype(close)> listing(::fdopendir(::fcntl(descriptor_.get(), F_DUPFD_CLOEXEC, 0)),
                                                      close);
  if (!listing) fail_on_file("list", "a directory");
  while (const auto* listed = ::readdir(listing.get())) {
    Entry entry{listed->d_name, listed_kind(*listed), listed->d_ino};
    if (entry.name == "." || entry.name == "..") continue;
    if (entry.kind == FileKind::missing || entry.inode == unknown_inode) {
      const auto exact = info(entry.name);
      entry.kind = exact.kind;
      entry.inode = exact.inode;
    }
    found.push_back(std::move(entry));
  }
  std::ranges::sort(found, {}, &Entry::name);
  return found;
}

}  // namespace fixwright
