#include "core/system/group_access.hpp"

#include <sys/stat.h>

#include "core/system/files.hpp"

namespace fixwright {

void open_to_group(const std::string& top, const std::string& path) {
  constexpr unsigned of_a_team = S_ISGID | S_IWGRP;
  if ((file_info(top, Links::follow).permissions & of_a_team) != of_a_team) return;
  for (auto each = path; !path_below(top, each).value_or("").empty(); each = parent_of(each)) {
    const auto info = file_info(each);
    const auto wanted = info.permissions | (info.permissions & 0700U) >> 3U;
    // This fails for what a teammate made, which their run has opened.
    if (info.kind != FileKind::link && wanted != info.permissions) ::chmod(each.c_str(), wanted);
  }
}

}  // namespace fixwright
