#pragma once

#include <string_view>

#include "core/model/vocabulary.hpp"

namespace fixwright {

/// Converts a linter's level, such as "warning" or "W", to a severity. A linter's "info" and similar levels become
/// `Severity::low` and not `Severity::info`.
std::optional<Severity> parse_tool_level(std::string_view level);

inline Severity tool_severity(std::string_view level, Severity fallback = Severity::medium) {
  return parse_tool_level(level).value_or(fallback);
}

}  // namespace fixwright
