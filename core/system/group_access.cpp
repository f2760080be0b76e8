#include "core/system/group_access.hpp"

#include <sys/stat.h>

#include "core/system/files.hpp"

namespace fixwright {

void grant_group_access(const std::string& shared_directory, const std::string& path) {
  constexpr unsigned group_shared_bits = S_ISGID | S_IWGRP;
  if ((file_info(shared_directory, Links::follow).permissions & group_shared_bits) != group_shared_bits) return;
  for (auto each = path; !path_below(shared_directory, each).value_or("").empty(); each = parent_of(each)) {
    const auto info = file_info(each);
    const auto wanted = info.permissions | (info.permissions & 0700U) >> 3U;
    // chmod fails for a file that another user made, but that user's run has already given the group access.
    if (info.kind != FileKind::link && wanted != info.permissions) ::chmod(each.c_str(), wanted);
  }
}

}  // namespace fixwright
