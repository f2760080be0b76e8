#pragma once

#include <string_view>

#include "core/model/vocabulary.hpp"

namespace fixwright {

/// Converts a linter's level, such as "warning", to a severity. A linter's "info" and similar levels become
/// `Severity::low` and not `Severity::info`. Returns `fallback` for an unknown level.
Severity tool_severity(std::string_view level, Severity fallback = Severity::medium);

}  // namespace fixwright
