#include "core/sources/last_scan.hpp"

#include <unordered_set>

#include "core/reports/formats.hpp"
#include "core/system/paths.hpp"

namespace fixwright {
namespace {

using Paths = std::unordered_set<std::string>;

/// The place of a file that has been deleted since the scan is unresolved, and has the path as the report wrote it.
bool is_in_files(const Paths& files, const Place& place, const std::string& root) {
  if (place.resolved) return files.contains(place.path);
  return files.contains(path_below(root, normal_path(join_path(root, place.path))).value_or(""));
}

LocatedReport locate_scan(const RepoState& state, const std::string& source, StoredScan scan, LocateOptions options,
                          const Warn& warn) {
  options.wants_portable_ids = scan.has_portable_ids;
  auto info = scan_info(source, scan);
  return locate_report(state, read_report(std::move(scan.report), std::move(info), state.root(), warn), options,
                       scan.ids);
}

}  // namespace

ReportInfo scan_info(const std::string& source, const StoredScan& scan) {
  // The digest is the scan's time, so each scan has its own baselines and keys even if its output is the same as
  // before.
  return {.name = fmt::format("the source `{}`", source),
          .digest = std::to_string(scan.started_ns),
          .written_ns = scan.started_ns,
          .source = source,
          .cwd = scan.cwd,
          .entered_directories = scan.entered_directories,
          .uncommitted_files = scan.uncommitted_files};
}

std::optional<LocatedReport> locate_whole_scan(const RepoState& state, const std::string& source,
                                               const LocateOptions& options, const Warn& warn) {
  auto scan = load_scan(state.workspace().state, source);
  return scan ? std::optional(locate_scan(state, source, std::move(*scan), options, warn)) : std::nullopt;
}

void add_partial_scans(const RepoState& state, LocatedReport& whole, const LocateOptions& options) {
  auto scans = load_partial_scans(state.workspace().state, whole.info.source, whole.info.written_ns);
  if (scans.empty()) return;
  Paths rescanned_files;
  for (const auto& scan : scans) rescanned_files.insert(scan.files.begin(), scan.files.end());
  whole.keep_only([&](std::size_t i) { return !is_in_files(rescanned_files, whole.findings[i].place, state.root()); });

  for (auto& scan : scans) {
    const Paths scanned_files(scan.files.begin(), scan.files.end());
    auto part = locate_scan(state, whole.info.source, std::move(scan), options, state.workspace().warn);
    for (auto& [other_id, id] : part.other_ids) whole.other_ids[other_id] = std::move(id);
    whole.info.uncommitted_texts.merge(part.info.uncommitted_texts);
    for (std::size_t i = 0; i < part.findings.size(); ++i) {
      if (!is_in_files(scanned_files, part.findings[i].place, state.root())) continue;
      whole.findings.push_back(std::move(part.findings[i]));
      whole.identities.push_back(part.identities[i]);
    }
  }
}

}  // namespace fixwright
