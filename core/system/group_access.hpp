#pragma once

#include <string>

namespace fixwright {

/// If `top` belongs to a team, as the git directory after `git init --shared` does, gives its group the owner's
/// rights to `path` and to the directories between the two, whatever the umask.
void open_to_group(const std::string& top, const std::string& path);

}  // namespace fixwright
