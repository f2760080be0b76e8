#include "core/reports/tool_severity.hpp"

#include <algorithm>
#include <array>

#include "core/base/strings.hpp"

namespace fixwright {

Severity tool_severity(std::string_view level, Severity fallback) {
  constexpr std::array low_levels{"info", "information", "notice", "hint", "advice", "convention", "refactor"};
  const bool is_low = std::ranges::any_of(low_levels, [&](const char* low) { return same_name(low, level); });
  return is_low ? Severity::low : parse_severity(level).value_or(fallback);
}

}  // namespace fixwright
