#pragma once

#include <string>

#include "core/git/repository.hpp"

namespace fixwright {

/// Writes the config of the scratch repository in `directory`, anew, from the real one's. Where that sets
/// `core.hooksPath`, it gets `hooks_path` instead.
void write_scratch_config(const Repository& real, const std::string& directory,
                          const std::string& hooks_path = ".git/hooks");

/// Puts settings before git's `arguments` that say whether a failing filter fails the command. Left to itself, git
/// takes the unfiltered text instead.
Strings with_filters_required(const Repository& repository, bool required, const Strings& arguments);

}  // namespace fixwright
