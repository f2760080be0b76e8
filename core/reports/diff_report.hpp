#pragma once

#include <string_view>

#include "core/reports/reading.hpp"

namespace fixwright {

/// Reads the unified diff that a formatter or a codemod printed, as one finding for each file, since a file's hunks
/// may need one another. False, with nothing read, if the text is no such diff. Throws if it is cut off.
bool read_diff_report(std::string_view bytes, Reading& reading);

/// One finding, with `diff` as its fix. `path` is for a diff that cannot be applied.
void add_diff_finding(std::string_view diff, std::string_view path, bool verbatim, Reading& reading);

}  // namespace fixwright
