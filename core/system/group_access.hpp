#pragma once

#include <string>

namespace fixwright {

/// Gives the group the owner's permissions for `path` and for the directories between it and `shared_directory`,
/// whatever the umask. Does nothing unless `shared_directory` is setgid and group-writable, as the git directory is
/// after `git init --shared`.
void grant_group_access(const std::string& shared_directory, const std::string& path);

}  // namespace fixwright
