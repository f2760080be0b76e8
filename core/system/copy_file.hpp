#pragma once

#include <string>

#include "core/system/files.hpp"

namespace fixwright {

/// Copies a regular file, by reflink where the file system can. The copy is a new file with the permissions and the
/// modification time in `info`. Returns false, and leaves no file at `to`, if `from` is missing or may not be read.
bool copy_regular_file(const std::string& from, const std::string& to, const FileInfo& info);

}  // namespace fixwright
