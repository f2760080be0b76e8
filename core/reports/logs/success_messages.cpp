#include "core/reports/logs/success_messages.hpp"

#include "core/base/strings.hpp"
#include "core/reports/logs/line_patterns.hpp"
#include "core/reports/logs/log_lines.hpp"

namespace fixwright {
namespace {

bool says_all_clear(std::string_view line) {
  return starts_with_any(
             line, {"All checks passed!", "Success: no issues found", "0 issues.", "Found 0 warnings and 0 errors",
                    "Your code has been rated at 10.00/10", "0 errors, 0 warnings", "Found 0 errors.",
                    "No issues found", "No issues identified.", "All matched files use Prettier code style!"}) ||
         line.ends_with(" syntax OK") ||
         (line.ends_with(" inspected, no offenses detected") && !line.starts_with("0 ")) ||
         (line.starts_with("Checked ") && line.ends_with(". No fixes applied.") && !line.starts_with("Checked 0 "));
}

bool tells_of_progress(std::string_view line) {
  return line.find_first_not_of("-.") == std::string_view::npos ||
         starts_with_any(line, {"Inspecting ", "Finished in ", "Checking formatting..."});
}

}  // namespace

bool is_success_message(std::string_view text) {
  bool said = false;
  std::size_t empty_parts = 0;
  constexpr std::size_t longest = 100'000;
  if (text.size() > longest) return false;
  for (LogLines lines(text); !lines.empty();) {
    const auto line = strip_decoration(lines.take());
    if (line == "{}") {
      ++empty_parts;
      continue;
    }
    const bool clear = says_all_clear(trim(line));
    if (!clear && !tells_of_progress(trim(line))) return false;
    said |= clear;
  }
  // One `{}` alone may be anybody's empty answer.
  return said || empty_parts > 1;
}

}  // namespace fixwright
