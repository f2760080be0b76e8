#pragma once

#include <string>

namespace fixwright {

/// Throws if the disk that holds `directory` has next to no room left. Call it after a program or a library has failed,
/// because many of them do not say that this was the cause.
void fail_if_disk_is_full(const std::string& directory);

}  // namespace fixwright
