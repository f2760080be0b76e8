#pragma once

#include <optional>
#include <string>

#include "core/git/repository.hpp"

namespace fixwright {

/// Replaces the config of the scratch repository in `directory` with one derived from the real repository's config.
/// The hooks that git's config defines are turned off. `hooks_path` is given for one of our commits: it replaces the
/// value of `core.hooksPath` if that is set, and the config's `hooks_before_commit` then run.
void write_scratch_config(const Repository& real, const std::string& directory,
                          const std::optional<std::string>& hooks_path = {});

/// Prepends `-c` options to git's `arguments` that set whether a failing filter makes the command fail. By default, git
/// would carry on with the unfiltered text.
Strings with_filters_required(const Repository& repository, bool required, const Strings& arguments);

}  // namespace fixwright
