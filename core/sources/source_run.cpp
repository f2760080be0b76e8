#include "core/sources/source_run.hpp"

#include <csignal>
#include <set>

#include "core/base/error.hpp"
#include "core/base/regex_search.hpp"
#include "core/base/unicode.hpp"
#include "core/data/node.hpp"
#include "core/exec/file_batches.hpp"
#include "core/reports/formats.hpp"
#include "core/sources/pattern_report.hpp"
#include "core/system/files.hpp"
#include "core/system/paths.hpp"

namespace fixwright {
namespace {

/// A shell exits with 128 plus the signal's number if its last program crashed or was killed, as for lack of memory.
bool reports_killed_program(const Exit& exit) {
  const int signal = exit.status - 128;
  return exit.how == Exit::How::exited &&
         (signal == SIGKILL || signal == SIGTERM || signal == SIGSEGV || signal == SIGABRT || signal == SIGBUS);
}

/// Runs the command and sets `exit`. For a source with an `output` file, returns what this run wrote there.
std::optional<std::string> run_once(const Source& source, Command command, std::uint64_t max_output_bytes, Exit& exit) {
  command.merge_errors = !source.output.empty();
  // Findings may be in either stream, so nothing is dropped. A command that writes too much fails instead.
  command.keep_bytes = UINT64_MAX;
  command.keep_error_bytes = UINT64_MAX;
  command.max_bytes = max_output_bytes;
  const auto output_file = join_path(command.directory, source.output);
  const auto earlier = file_info(output_file, Links::follow);
  exit = execute(command);
  if (reports_killed_program(exit))
    fail("{}, which suggests a crash or a kill, so its report may be cut off", exit.describe());
  if (source.output.empty()) return std::nullopt;
  // An unchanged file is left over from an earlier run. clang-tidy, for example, writes no file when it finds nothing.
  if (file_info(output_file, Links::follow) == earlier) return "";
  return read_file(output_file, max_report_size).value_or("");
}

/// JSON lists become one list, because that is read several times faster than a log with a list on each line.
std::string joined_reports(const Strings& parts) {
  Strings items;
  for (const auto& part : parts) {
    const auto list = trim(part);
    if (!list.starts_with('[') || !Document::parse(part)) return join(parts, "\n") + '\n';
    items.emplace_back(list.substr(1, list.size() - 2));
  }
  return '[' + join(items, ",") + "]\n";
}

}  // namespace

Strings directories_entered_by(std::string_view command) {
  static const BytePattern change(
      R"re((?:^|[\s;&|(])(?:cd|make [^;&|]*?-C|make -C) +(?:"([^"\n]+)"|'([^'"\n]+)'|([^\s&;|)"]+)))re");
  std::set<std::string> directories;
  std::string latest;
  for (Search found(command, change); found; found = Search(found.after, change)) {
    // A later directory starts at the one before it, unless that was entered in a subshell.
    const auto directory = found.either({1, 2, 3});
    latest = normal_path(join_path(latest, directory));
    directories.insert({normal_path(directory), latest});
  }
  return {directories.begin(), directories.end()};
}

SourceRun run_source(const Source& source, const Strings& files, const std::string& directory, ReportInfo info,
                     const std::function<Command(const Strings&)>& shell, std::uint64_t max_output_bytes) {
  info.cwd = source.cwd;
  info.entered_directories = directories_entered_by(source.command);
  SourceRun run;
  const auto batches = file_batches(source, files);
  Strings parts;
  try {
    for (const auto& batch : batches) {
      auto written = run_once(source, shell(batch), max_output_bytes, run.exit);
      run.result = source.pattern.empty() ? read_command_report(run.exit, std::move(written), info, directory)
                                          : read_pattern_report(source, run.exit, written, info, directory);
      if (batches.size() == 1) return run;
      // A batch without findings is clean, because reading it has thrown if it tells of a failure.
      const auto& report = run.result->report;
      if (!report.findings.empty() || report.hidden > 0) parts.push_back(run.result->bytes);
    }
    auto joined = joined_reports(parts);
    auto report = read_report(joined, info, directory, [](const std::string&) {});
    run.result = {std::move(joined), std::move(report)};
  } catch (const Error& error) {
    run.result.reset();
    run.problem = error.what();
    if (run.exit.ok() && source.command.starts_with("make ") && !contains(source.command, " -s"))
      run.problem += ". If it only printed its commands, run it as `make -sw`";
  }
  return run;
}

CommandReport require_report(const Source& source, SourceRun run) {
  if (run.exit.how == Exit::How::cancelled) fail("the scan was cancelled.");
  if (!run.result) {
    fail("the source `{}` {}. Try its command in a shell{}: {}\n{}", source.name, run.problem,
         source.cwd.empty() ? "" : ", in " + one_line(source.cwd), source.command, run.exit.tail());
  }
  return std::move(*run.result);
}

}  // namespace fixwright
