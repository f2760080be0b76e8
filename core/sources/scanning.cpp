#include "core/sources/scanning.hpp"

#include <algorithm>

#include "core/base/clock.hpp"
#include "core/base/error.hpp"
#include "core/base/unicode.hpp"
#include "core/exec/shell.hpp"
#include "core/git/work_tree_files.hpp"
#include "core/locate/finding_ids.hpp"
#include "core/reports/formats.hpp"
#include "core/sources/former_findings.hpp"
#include "core/sources/last_scan.hpp"
#include "core/sources/source_run.hpp"
#include "core/state/stored_baselines.hpp"
#include "core/system/paths.hpp"

namespace fixwright {
namespace {

/// Runs the source, fills in `scan`, and returns the parsed report.
Report scan_work_tree(Consent consent, const Workspace& workspace, const Source& source, Strings files,
                      StoredScan& scan, const std::stop_token& stop, std::uint64_t max_output_bytes) {
  scan.started_ns = now_ns();
  scan.cwd = source.cwd;
  scan.entered_directories = directories_entered_by(source.command);
  scan.has_portable_ids = true;
  std::erase_if(files, [&](const std::string& path) {
    return !source.covers(path) || file_info(join_path(workspace.root, path)).kind != FileKind::regular;
  });
  const auto shell = [&](const Strings& batch) {
    auto command = shell_command(consent, source, workspace.root, batch);
    command.stop = stop;
    return command;
  };
  auto result = require_report(
      source, run_source(source, files, workspace.root, scan_info(source.name, scan), shell, max_output_bytes));
  scan.report = std::move(result.bytes);
  return std::move(result.report);
}

/// Returns the source's previous results, or nothing if they can no longer be read. No ids are inherited then.
std::optional<LocatedReport> earlier_scan(const RepoState& state, const Source& source) {
  try {
    auto scan = locate_whole_scan(state, source.name, {}, [](const std::string&) {});
    if (scan) add_partial_scans(state, *scan, {});
    return scan;
  } catch (const Error&) {
    return std::nullopt;
  }
}

}  // namespace

ScanStart::ScanStart(const std::shared_ptr<const Workspace>& workspace)
    : state(workspace),
      files(std::async(std::launch::deferred, [workspace] { return work_tree_files(workspace->repository().git()); })) {
  state.prefetch_uncommitted_files();
}

void scan_whole(Consent consent, const ScanStart& start, const Source& source, const std::stop_token& stop,
                std::uint64_t max_output_bytes) {
  const auto& workspace = start.state.workspace();
  const auto& directory = workspace.state;
  StoredScan next;
  auto report = scan_work_tree(consent, workspace, source, takes_files(source) ? start.files.get() : Strings(), next,
                               stop, max_output_bytes);
  next.uncommitted_files = start.state.uncommitted_files();
  Strings obsolete_digests;
  if (!scan_file(directory, source.name).empty()) {
    const auto state = start.state.with_current_disk();
    if (const auto earlier = earlier_scan(state, source)) {
      next.ids = inherit_ids(*earlier, locate_report(state, std::move(report), {}));
      remember_former_findings(state, source.name, earlier->findings);
      obsolete_digests.push_back(earlier->info.digest);
      for (const auto& part : load_partial_scans(directory, source.name, earlier->info.written_ns))
        obsolete_digests.push_back(report_digest(scan_info(source.name, part), part.report));
    }
  }
  save_scan(directory, source.name, next);
  for (const auto& digest : obsolete_digests) remove_baselines(directory, digest);
}

void scan_files(Consent consent, const std::shared_ptr<const Workspace>& workspace, const Source& source,
                const std::set<std::string>& files, const Catalog& known, const std::stop_token& stop,
                std::uint64_t max_output_bytes) {
  // Every load reads all partial scans, so beyond some number a whole scan is cheaper.
  constexpr std::size_t max_partial_scans = 64;
  const auto& directory = workspace->state;
  const auto whole = std::ranges::find(known.reports, source.name, &ReportInfo::source);
  if (!takes_files(source) || whole == known.reports.end())
    return scan_whole(consent, ScanStart(workspace), source, stop, max_output_bytes);
  auto scans = load_partial_scans(directory, source.name, whole->written_ns);
  if (scans.size() >= max_partial_scans)
    return scan_whole(consent, ScanStart(workspace), source, stop, max_output_bytes);

  const RepoState state(workspace);
  PartialScan next{{}, {files.begin(), files.end()}};
  auto report = scan_work_tree(consent, *workspace, source, next.files, next, stop, max_output_bytes);
  LocatedReport earlier;
  for (const auto& finding : known.findings) {
    if (&known.reports[finding.report] == &*whole && files.contains(finding.place.path))
      earlier.findings.push_back(finding);
  }
  next.ids = inherit_ids(earlier, locate_report(state, std::move(report), {}));
  remember_former_findings(state, source.name, earlier.findings);

  // The new scan supersedes the earlier partial scans of these files.
  for (auto& scan : scans) {
    std::erase_if(scan.files, [&](const std::string& path) { return files.contains(path); });
    if (scan.files.empty()) remove_baselines(directory, report_digest(scan_info(source.name, scan), scan.report));
  }
  std::erase_if(scans, [](const PartialScan& scan) { return scan.files.empty(); });
  scans.push_back(std::move(next));
  save_partial_scans(directory, source.name, whole->written_ns, scans);
}

}  // namespace fixwright
