#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "core/system/files.hpp"

namespace fixwright {

/// A directory that is open for a walk over a large tree. It lists its entries without calling stat on each.
class OpenDirectory {
public:
  struct Entry {
    std::string name;
    FileKind kind = FileKind::missing;
    std::uint64_t inode = 0;
  };

  explicit OpenDirectory(const std::string& path);

  /// Returns the entries, sorted by name. A directory that is missing or unreadable has none. Call this only once.
  std::vector<Entry> entries() const;
  /// Looks up one entry, and does not follow a link.
  FileInfo info(const std::string& name) const { return file_info(descriptor_, name); }

private:
  Descriptor descriptor_;
};

}  // namespace fixwright
