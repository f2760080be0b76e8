#pragma once

#include <string>
#include <string_view>

#include "core/reports/report.hpp"

namespace fixwright {

/// The quick way through a linter's long list: its pieces are read on several threads and then joined.
/// False, with `report` as it was, if the text is no such list or gives any warning. The plain way then says why.
/// Once it has read `bytes` it frees them, for the findings to reuse.
bool read_in_parallel(std::string& bytes, const std::string& root, Report& report);

}  // namespace fixwright
