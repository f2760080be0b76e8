#include "core/sources/command_report.hpp"

#include <algorithm>
#include <array>

#include "core/reports/formats.hpp"
#include "core/reports/logs/line_patterns.hpp"
#include "core/reports/logs/success_messages.hpp"
#include "core/reports/logs/tool_log.hpp"
#include "core/reports/logs/working_directories.hpp"

namespace fixwright {
namespace {

bool looks_like_error(std::string_view line) {
  constexpr std::array prefixes{"error:", "error[", "error ", "[error]", "fatal", "panic:", "traceback (", "npm err"};
  constexpr std::array markers{": error:", ": fatal error:", ": not found", ": command not found", ": *** "};
  const auto text = lower(trim(line));
  const auto first_word = std::string_view(text).substr(0, text.find(' '));
  return first_word.ends_with("error:") || first_word.ends_with("exception:") ||
         std::ranges::any_of(prefixes, [&](const char* prefix) { return text.starts_with(prefix); }) ||
         std::ranges::any_of(markers, [&](const char* marker) { return contains(text, marker); });
}

/// Matches `src/a.c:12: message`, but not a time of day.
bool starts_with_file_and_line(std::string_view line) {
  const auto parts = split(trim(line), ':');
  return parts.size() > 1 && parts[0].find_first_of("./") != std::string_view::npos && !contains(parts[0], " ") &&
         parse_integer(parts[1].substr(0, parts[1].find(' ')));
}

CommandReport parse_output(std::string bytes, const ReportInfo& info, const std::string& root) {
  auto report = read_report(bytes, info, root, [](const std::string&) {});
  return {std::move(bytes), std::move(report)};
}

/// A tool's runtime may print warnings that look like findings, but those are about the tool's own files.
bool is_about_project(const Report& report) {
  return std::ranges::any_of(report.files, [](const ReportedFile& file) { return !is_dependency_path(file.path); });
}

/// Returns the findings in a text that need not be a report at all. gcc and some others report on standard error,
/// where most tools print only progress and warnings.
std::optional<CommandReport> try_read_findings(const std::string& errors, const ReportInfo& info,
                                               const std::string& root) {
  if (trim(errors).empty()) return std::nullopt;
  try {
    auto found = parse_output(errors, info, root);
    if (!found.report.findings.empty() && (starts_like_data(errors) || is_about_project(found.report))) return found;
    return std::nullopt;
  } catch (const Error&) {
    return std::nullopt;
  }
}

/// Like `try_read_findings`, for both streams of a command.
std::optional<CommandReport> try_read_both(const std::string& output, const std::string& errors, const ReportInfo& info,
                                           const std::string& root) {
  return try_read_findings(fmt::format("{}\n{}\n\n{}", decoded(output), end_of_standard_output, errors), info, root);
}

/// make and npm name their directories on standard output, while the compilers that they run report on standard error.
std::optional<CommandReport> try_read_stderr(const Exit& exit, const ReportInfo& info, const std::string& root) {
  auto alone = try_read_findings(exit.err, info, root);
  auto both = alone && may_name_directory(exit.out) ? try_read_both(exit.out, exit.err, info, root) : std::nullopt;
  return both ? std::move(both) : std::move(alone);
}

/// A command that runs several tools may have findings in both streams.
CommandReport with_findings_from_stderr(CommandReport main, const std::string& errors, const ReportInfo& info,
                                        const std::string& root) {
  // A reviewer's standard error has its reasoning, not more findings.
  if (main.report.findings[0].review) return main;
  const bool has_failed = !failure_to_run_in(errors).empty();
  if (!has_failed && !try_read_findings(errors, info, root)) return main;
  auto both = try_read_both(main.bytes, errors, info, root);
  const bool says_more = both && (has_failed || both->report.findings.size() > main.report.findings.size());
  return says_more ? std::move(*both) : std::move(main);
}

}  // namespace

CommandReport read_command_report(const Exit& exit, std::optional<std::string> written, ReportInfo info,
                                  const std::string& root) {
  const auto failure = [&](std::string_view what) { return Error(fmt::format("{} and {}", exit.describe(), what)); };
  if (exit.how != Exit::How::exited) throw failure("gave no report");
  info.name = "its output";
  const bool to_file = written.has_value();
  const auto other_output = to_file ? exit.out + '\n' + exit.err : exit.err;
  auto bytes = std::move(written).value_or(to_file ? std::string() : exit.out);
  // `{}` is what `go vet -json` prints when it finds nothing.
  const bool is_empty =
      trim(bytes).empty() || trim(bytes) == "{}" || is_only_from_runner(bytes) || is_success_message(bytes);
  const bool is_data = starts_like_data(bytes);

  CommandReport result;
  try {
    result = parse_output(is_empty ? "[]" : std::move(bytes), info, root);
  } catch (const Error& error) {
    // A few warnings on standard error are no substitute for a report that is cut off.
    auto found = is_data && contains_tool_output(exit.err) ? std::nullopt : try_read_stderr(exit, info, root);
    if (found) return std::move(*found);
    throw failure(fmt::format("gave no report ({})", error.what()));
  }
  if (result.report.lacks_results) throw failure("gave a report in which a run has no results");
  if (!result.report.findings.empty()) return with_findings_from_stderr(std::move(result), exit.err, info, root);
  if (auto found = try_read_stderr(exit, info, root)) return std::move(*found);

  // There are no findings. Make sure that this is a clean scan and not a failure.
  const auto lines = split(other_output, '\n');
  if (is_empty && std::ranges::any_of(lines, starts_with_file_and_line)) {
    throw failure(to_file ? "gave no report in its `output` file, though it printed findings"
                          : "gave no report, only text on standard error. Make it write JSON or SARIF to standard "
                            "output, or add `2>&1`");
  }
  if (is_empty && !exit.ok()) throw failure("gave no report");
  if (exit.status > 1) throw failure("reported no findings, which means that it failed");
  if (std::ranges::any_of(lines, looks_like_error)) throw failure("found nothing, but printed an error");
  return result;
}

}  // namespace fixwright
