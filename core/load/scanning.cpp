#include "core/load/scanning.hpp"

#include <algorithm>

#include "core/base/clock.hpp"
#include "core/base/paths.hpp"
#include "core/base/unicode.hpp"
#include "core/exec/shell.hpp"
#include "core/load/source_run.hpp"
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

/// Tracked or not, but not ignored. Git names a file with a merge conflict several times.
Strings covered_files(const Workspace& workspace, const Source& source) {
  auto files = nul_separated(workspace.repository().git().output(
      {"ls-files", "--cached", "--others", "--exclude-standard", "--deduplicate", "-z"}));
  std::erase_if(files, [&](const std::string& path) {
    return !source.covers(path) || file_info(join_path(workspace.root, path)).kind != FileKind::regular;
  });
  return files;
}

/// Fills in `scan`, and gives its report as read.
Report scan_work_tree(Consent consent, const Workspace& workspace, const Source& source, StoredScan& scan,
                      const std::stop_token& stop) {
  scan.started_ns = now_ns();
  const auto shell = [&](const Strings& files) {
    auto command = shell_command(consent, source, workspace.root, files);
    command.stop = stop;
    return command;
  };
  auto run = run_source(source, takes_files(source) ? covered_files(workspace, source) : Strings(), workspace.root,
                        info_of(source.name, scan), shell);
  if (run.exit.how == Exit::How::cancelled) fail("the scan was cancelled.");
  if (!run.result)
    fail("the source `{}` {}. Try its command in a shell: {}\n{}", source.name, run.problem, source.command,
         run.exit.tail());
  scan.report = std::move(run.result->bytes);
  return std::move(run.result->report);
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
    auto report = scan_work_tree(*ask(), *workspace, source, next, stop);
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
