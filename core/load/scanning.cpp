#include "core/load/scanning.hpp"

#include "core/base/clock.hpp"
#include "core/base/unicode.hpp"
#include "core/exec/shell.hpp"
#include "core/reports/formats.hpp"

namespace fixwright {
namespace {

std::string state_name(const Source& source) {
  return "scans/" + Digest().add(source.name).hex();
}

std::string run_source(Project& project, const Source& source, const std::stop_token& stop) {
  auto command = shell_command(source, project.root());
  command.stop = stop;
  command.merge_errors = !source.output.empty();
  if (source.output.empty()) command.keep_bytes = UINT64_MAX;
  command.max_bytes = max_report_size;
  const auto output_file = join_path(project.root(), source.output);
  const auto earlier = file_info(output_file, Links::follow);
  auto exit = execute(command);
  if (exit.how == Exit::How::cancelled) fail("the scan was cancelled.");

  // An output file that this run did not write is an old one: clang-tidy writes none when it finds nothing.
  auto report = source.output.empty() ? std::exchange(exit.out, {}) : std::string();
  if (!source.output.empty() && file_info(output_file, Links::follow) != earlier)
    report = read_file(output_file, max_report_size).value_or("");
  std::string problem = "gave no report";
  if (exit.how == Exit::How::exited && !trim(report).empty()) {
    try {
      read_report(report, {.name = "its output"}, project.root(), [](const std::string&) {});
      return report;
    } catch (const Error& error) {
      problem += fmt::format(" ({})", error.what());
    }
  } else if (exit.ok()) {
    return "[]";
  }
  fail("the source `{}` {} and {}. Try its command in a shell: {}\n{}", source.name, exit.describe(), problem,
       source.command, exit.tail());
}

}  // namespace

std::string last_scan_file(const StateFolder& state, const Source& source) {
  return state.path(state_name(source));
}

void scan(Project& project, const ShowActivity& show, const std::stop_token& stop) {
  project.require_repository();
  if (project.config().sources.empty())
    fail("there is nothing to scan with. Add a [[source]] to fixwright.toml; `fixwright init` writes one.");
  for (const auto& source : project.config().sources) {
    show("scanning with " + one_line(source.name));
    const auto started = now_ns();
    project.state().write(state_name(source), run_source(project, source, stop));
    if (project.state().writable()) set_modified(last_scan_file(project.state(), source), started);
  }
  project.refresh();
}

}  // namespace fixwright
