#pragma once

#include <string>

#include "core/locate/match.hpp"
#include "core/reports/report.hpp"

namespace fixwright {

/// The findings of a report that a tool has just made in `cwd` below `folder`, in the files as they are there.
/// Their paths are from `folder`.
Marks marks_in(const Report& report, const std::string& folder, const std::string& cwd = {});

}  // namespace fixwright
