#pragma once

#include <string>

#include "core/locate/match.hpp"
#include "core/reports/report.hpp"

namespace fixwright {

/// The findings of a report that a tool has just made in `folder`, in the files as they are there.
Marks marks_in(const Report& report, const std::string& folder);

}  // namespace fixwright
