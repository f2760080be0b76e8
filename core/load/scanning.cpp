#include "core/load/scanning.hpp"

#include "core/base/clock.hpp"
#include "core/base/unicode.hpp"
#include "core/exec/shell.hpp"
#include "core/reports/command_report.hpp"
#include "core/reports/formats.hpp"
#include "core/state/snapshots.hpp"

namespace fixwright {
namespace {

void stay_silent(const std::string& /*warning*/) {}

ReportInfo info_of(const std::string& source, const StoredScan& scan) {
  // Each scan has baselines and keys of its own, even if it says the same as an earlier one.
  return {.name = fmt::format("the source `{}`", source),
          .digest = std::to_string(scan.started_ns),
          .written_ns = scan.started_ns,
          .source = source};
}

/// Fills in `scan`, and gives its report as read.
Report run_source(Consent consent, const std::string& root, const Source& source, StoredScan& scan,
                  const std::stop_token& stop) {
  scan.started_ns = now_ns();
  auto command = shell_command(consent, source, root);
  command.stop = stop;
  command.merge_errors = !source.output.empty();
  if (source.output.empty()) command.keep_bytes = UINT64_MAX;
  command.max_bytes = max_report_size;
  const auto output_file = join_path(root, source.output);
  const auto earlier = file_info(output_file, Links::follow);
  const auto exit = execute(command);
  if (exit.how == Exit::How::cancelled) fail("the scan was cancelled.");

  // An output file that this run did not write is an old one: clang-tidy writes none when it finds nothing.
  std::optional<std::string> written;
  if (!source.output.empty()) {
    const bool fresh = file_info(output_file, Links::follow) != earlier;
    written = fresh ? read_file(output_file, max_report_size).value_or("") : "";
  }
  try {
    auto result = read_command_report(exit, std::move(written), info_of(source.name, scan), root);
    scan.report = std::move(result.bytes);
    return std::move(result.report);
  } catch (const Error& error) {
    fail("the source `{}` {}. Try its command in a shell: {}\n{}", source.name, error.what(), source.command,
         exit.tail());
  }
}

/// One that can no longer be read has nothing to hand down.
std::optional<LocatedReport> earlier_scan(const RepoState& state, const Source& source) {
  try {
    return locate_last_scan(state, source.name, {}, stay_silent);
  } catch (const Error&) {
    return std::nullopt;
  }
}

}  // namespace

std::optional<LocatedReport> locate_last_scan(const RepoState& state, const std::string& source,
                                              const LocateOptions& options, const Warn& warn) {
  auto scan = load_scan(state.workspace().state, source);
  if (!scan) return std::nullopt;
  auto info = info_of(source, *scan);
  return locate_report(state, read_report(std::move(scan->report), std::move(info), state.root(), warn), options,
                       scan->ids);
}

void scan(const std::shared_ptr<const Workspace>& workspace, const AskConsent& ask, const ShowActivity& show,
          const std::stop_token& stop) {
  const auto& sources = workspace->config.sources;
  if (sources.empty())
    fail("there is nothing to scan with. Add a [[source]] to fixwright.toml; `fixwright init` writes one.");
  if (!ask()) fail("untrusted: {}.", ask().refusal().cause);
  for (const auto& source : sources) {
    show("scanning with " + one_line(source.name));
    StoredScan next;
    auto report = run_source(*ask(), workspace->root, source, next, stop);
    std::optional<LocatedReport> earlier;
    if (!scan_file(workspace->state, source.name).empty()) {
      const RepoState state(workspace);
      earlier = earlier_scan(state, source);
      if (earlier) next.ids = inherit_ids(*earlier, locate_report(state, std::move(report), {}));
    }
    save_scan(workspace->state, source.name, next);
    if (earlier) remove_snapshots(workspace->state, earlier->info.digest);
  }
}

}  // namespace fixwright
