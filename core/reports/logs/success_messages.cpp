#include "core/reports/logs/success_messages.hpp"

#include "core/base/strings.hpp"
#include "core/reports/logs/line_patterns.hpp"
#include "core/reports/logs/log_lines.hpp"

namespace fixwright {
namespace {

bool is_success_line(std::string_view line) {
  return starts_with_any(
             line, {"All checks passed!", "Success: no issues found", "0 issues.", "Found 0 warnings and 0 errors",
                    "Your code has been rated at 10.00/10", "0 errors, 0 warnings", "Found 0 errors.",
                    "No issues found", "No issues identified.", "All matched files use Prettier code style!"}) ||
         line.ends_with(" syntax OK") ||
         (line.ends_with(" inspected, no offenses detected") && !line.starts_with("0 ")) ||
         (line.starts_with("Checked ") && line.ends_with(". No fixes applied.") && !line.starts_with("Checked 0 "));
}

bool is_progress_line(std::string_view line) {
  return line.find_first_not_of("-.") == std::string_view::npos ||
         starts_with_any(line, {"Inspecting ", "Finished in ", "Checking formatting..."});
}

}  // namespace

bool is_success_message(std::string_view text) {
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
    const bool is_success = is_success_line(trim(line));
    if (!is_success && !is_progress_line(trim(line))) return false;
    has_success_line |= is_success;
  }
  // `go vet -json` prints `{}` for each clean package. A single `{}` could be any program's empty output.
  return has_success_line || empty_objects > 1;
}

}  // namespace fixwright
