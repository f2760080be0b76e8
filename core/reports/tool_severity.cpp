#include "core/reports/tool_severity.hpp"

#include <algorithm>
#include <array>

#include "core/base/strings.hpp"

namespace fixwright {

std::optional<Severity> parse_tool_level(std::string_view level) {
  const auto is_level = [&](std::string_view word) { return same_name(word, level); };
  constexpr auto low = std::to_array<std::string_view>(
      {"info", "information", "notice", "hint", "advice", "convention", "refactor", "suggestion", "c", "r", "i"});
  if (std::ranges::any_of(low, is_level)) return Severity::low;
  if (std::ranges::any_of(std::to_array<std::string_view>({"severe", "failure", "e", "f", "s"}), is_level))
    return Severity::high;
  return is_level("w") ? Severity::medium : parse_severity(level);
}

}  // namespace fixwright
