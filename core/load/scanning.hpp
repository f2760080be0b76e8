#pragma once

#include <stop_token>
#include <string>

#include "core/locate/project.hpp"

namespace fixwright {

/// Runs each configured source in the work tree, and keeps its report as that source's last scan.
/// Throws if one gives no report and does not exit with 0.
void scan(Project& project, const ShowActivity& show, const std::stop_token& stop);

/// Where a source's last scan is kept. The file's time is when that scan began.
std::string last_scan_file(const StateFolder& state, const Source& source);

}  // namespace fixwright
