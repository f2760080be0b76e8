#include "core/reports/logs/tool_heuristics.hpp"

#include <algorithm>
#include <array>

#include "core/base/strings.hpp"

namespace fixwright {
namespace {

bool is_c_family(std::string_view file) {
  constexpr std::array extensions{".c", ".h", ".cc", ".hh", ".cpp", ".hpp", ".cxx", ".hxx", ".inc", ".m", ".mm", ".cu"};
  return std::ranges::any_of(extensions, [&](const char* extension) { return file.ends_with(extension); });
}

}  // namespace

bool is_python(std::string_view file) {
  return file.ends_with(".py") || file.ends_with(".pyi");
}

bool is_from_pylint(const PrintedLine& found) {
  return is_python(found.file) && found.level.empty() && found.rule_leads && found.rule.size() == 5 &&
         contains("CRWEFI", found.rule.substr(0, 1)) && parse_integer(found.rule.substr(1));
}

std::string_view tool_of(const PrintedLine& found) {
  if (is_from_pylint(found)) return "pylint";
  if (found.rule.starts_with("TS")) return "tsc";
  if (is_c_family(found.file) && !found.level.empty() && (found.rule.empty() || found.rule.starts_with('-')))
    return "compiler";
  return unknown_tool;
}

Severity severity_of(const PrintedLine& found) {
  const auto level = is_from_pylint(found) ? found.rule.substr(0, 1) : found.level;
  const auto severity = tool_severity(level);
  return severity == Severity::info ? Severity::low : severity;
}

std::string rule_of(const PrintedLine& found) {
  auto rule = found.rule;
  for (const std::string_view flag : {"-Werror=", "-Werror,", "-W", "-"}) {
    if (rule.starts_with(flag)) rule.remove_prefix(flag.size());
  }
  return std::string(rule.substr(0, rule.find(",-warnings-as-errors")));
}

Unit unit_of(const PrintedLine& found, bool compiler_is_gcc) {
  const auto tool = tool_of(found);
  if (tool == "compiler" && compiler_is_gcc) return Unit::cell;
  if (tool == "tsc" || found.rule.starts_with("report")) return Unit::utf16;
  // flake8's paths start with a dot, and ruff's do not.
  const bool pyflakes = found.file.starts_with("./") && found.rule.starts_with('F');
  const bool mypy = is_python(found.file) && !found.level.empty();
  const bool actionlint = contains(found.file, ".github/") && found.level.empty();
  const bool bytes = is_c_family(found.file) || found.file.ends_with(".go") || tool == "pylint";
  return bytes || pyflakes || mypy || actionlint ? Unit::byte : Unit::code_point;
}

}  // namespace fixwright
