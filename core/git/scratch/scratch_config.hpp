#pragma once

#include <string>

#include "core/git/repository.hpp"

namespace fixwright {

/// Replaces the config of the scratch repository in `directory` with one derived from the real repository's config. If
/// that sets `core.hooksPath`, the value becomes `hooks_path`.
void write_scratch_config(const Repository& real, const std::string& directory,
                          const std::string& hooks_path = ".git/hooks");

/// Prepends `-c` options to git's `arguments` that set whether a failing filter makes the command fail. By default, git
/// would carry on with the unfiltered text.
Strings with_filters_required(const Repository& repository, bool required, const Strings& arguments);

}  // namespace fixwright
