#pragma once

#include "core/config/config.hpp"

namespace fixwright {

/// Returns whether a change to `path` can change what the source reports about other files. That is so for a linter's
/// settings, for a file that the command names, and for every covered file unless the source takes `{files}`.
bool affects_other_files(const Source& source, const std::string& path);

}  // namespace fixwright
