#include "core/reports/logs/success_messages.hpp"

#include "core/base/regex_search.hpp"
#include "core/base/strings.hpp"
#include "core/data/log_lines.hpp"

namespace fixwright {

bool is_success_message(std::string_view text) {
  static const BytePattern success(
      R"(^(?:All checks passed!|Success: no issues found|0 issues\.|Found 0 (?:warnings and 0 errors|errors\.)|)"
      R"(Your code has been rated at 10.00/10|0 errors, 0 warnings|No issues (?:found|identified\.)|)"
      R"(All matched files use Prettier|Checked [1-9].*\. No fixes applied\.$|[1-9].* inspected, no offenses detected$)| syntax OK$)");
  static const BytePattern progress(R"(^(?:[-.]*$|Inspecting |Finished in |Checking formatting\.\.\.))");
  bool has_success_line = false;
  std::size_t empty_objects = 0;
  constexpr std::size_t max_size = 100'000;
  if (text.size() > max_size) return false;
  for (LogLines lines(text); !lines.empty();) {
    const auto line = strip_decoration(lines.take());
    if (line == "{}") {
      ++empty_objects;
      continue;
    }
    const bool is_success = matches(trim(line), success);
    if (!is_success && !matches(trim(line), progress)) return false;
    has_success_line |= is_success;
  }
  // `go vet -json` prints `{}` for each clean package. A single `{}` could be any program's empty output.
  return has_success_line || empty_objects > 1;
}

}  // namespace fixwright
