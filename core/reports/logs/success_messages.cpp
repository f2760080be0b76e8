#include "core/reports/logs/success_messages.hpp"

#include "core/base/regex_search.hpp"
#include "core/base/strings.hpp"
#include "core/data/log_lines.hpp"

namespace fixwright {
namespace {

constexpr std::size_t max_size = 100'000;

std::string without_runner_lines(std::string_view text) {
  static const BytePattern own(
      R"((?m)^(?:> \S+(?:@\S* \S.*)?\r?\n> .*|\S*make(?:\[\d+\])?: (?:Entering|Leaving) directory .*)$)");
  std::string rest(text);
  RE2::GlobalReplace(&rest, own, "");
  return rest;
}

}  // namespace

bool is_only_from_runner(std::string_view text) {
  return text.size() <= max_size && trim(without_runner_lines(text)).empty();
}

bool is_success_message(std::string_view text) {
  static const BytePattern success(
      R"(^(?:All checks passed!|Success: no issues found|0 issues\.|Found 0 (?:warnings and 0 errors|errors\.)|)"
      R"(Your code has been rated at 10.00/10|0 errors, 0 warnings|No issues (?:found|identified\.)|)"
      R"(All matched files use Prettier|Checked [1-9].*\. No fixes applied\.$|[1-9].* inspected, no offenses detected$)| syntax OK$)");
  static const BytePattern progress(R"(^(?:[-.]*$|Inspecting |Finished in |Checking formatting\.\.\.))");
  bool has_success_line = false;
  std::size_t empty_objects = 0;
  if (text.size() > max_size) return false;
  const auto of_tools = without_runner_lines(text);
  for (LogLines lines(of_tools); !lines.empty();) {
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
