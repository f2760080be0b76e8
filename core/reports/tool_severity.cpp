#include "core/reports/tool_severity.hpp"

#include "core/base/strings.hpp"
#include "core/reports/regex_search.hpp"

namespace fixwright {

std::optional<Severity> parse_tool_level(std::string_view level) {
  static const BytePattern low("(?i)^(?:info|information|notice|hint|advice|convention|refactor|suggestion|[cri])$");
  static const BytePattern high("(?i)^(?:severe|failure|[efs])$");
  if (matches(level, low)) return Severity::low;
  if (matches(level, high)) return Severity::high;
  return same_name(level, "w") ? Severity::medium : parse_severity(level);
}

}  // namespace fixwright
