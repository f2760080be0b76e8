#include "core/load/discovery.hpp"

#include <algorithm>

#include "core/base/error.hpp"
#include "core/data/saved_text.hpp"
#include "core/state/scans.hpp"
#include "core/system/glob.hpp"

namespace fixwright {

ReportInfo report_at(const std::string& root, const std::string& path) {
  return {.name = path_below(root, path).value_or(path),
          .path = path,
          .written_ns = file_info(path, Links::follow).modified_ns};
}

std::vector<ReportInfo> discover_reports(const std::string& root, const Config& config, const StateDirectory& state,
                                         const Strings& directories) {
  std::vector<ReportInfo> reports;
  const auto add_matches = [&](const std::string& directory, const std::string& pattern) {
    for (const auto& path : expand_glob(directory, pattern)) {
      if (!name_of(path).starts_with('.') && std::ranges::count(reports, path, &ReportInfo::path) == 0)
        reports.push_back(report_at(root, path));
    }
  };
  // Sources come first, because the first of two duplicate findings is kept, and only a source can be run again.
  for (const auto& source : config.sources) {
    if (auto file = scan_file(state, source.name); !file.empty())
      reports.push_back({.path = std::move(file), .source = source.name});
  }
  for (const auto& pattern : config.reports) add_matches(root, pattern);
  if (!config.reports.empty()) return reports;

  auto starts = directories;
  starts.insert(starts.begin(), root);
  for (const auto& directory : starts) {
    // Beside a source, a SARIF file is most likely an old copy of that source's output.
    if (config.sources.empty()) add_matches(directory, "*.sarif");
    for (const auto* pattern :
         {".fixwright/*", "docs/*/evaluation-report.json", ".workflow/.team*/R[CV]-*/review/review-report.json"}) {
      add_matches(directory, pattern);
    }
  }
  return reports;
}

ReportInfo evaluation_report_of(const std::string& root, const std::string& feature) {
  Strings paths;
  for (const auto* progress : {"docs/progress.json", "progress.json"}) {
    const auto document = Document::parse(decoded(read_file(join_path(root, progress)).value_or("")));
    const auto named = document ? document->root()["features"][feature]["lastEvaluationReport"].text() : "";
    if (!named.empty()) paths.push_back(real_path(join_path(root, named)));
  }
  for (const auto& directory : list_directory(root + "/docs")) {
    if (same_name(directory, feature) || lower(directory).starts_with(lower(feature) + '-'))
      paths.push_back(fmt::format("{}/docs/{}/evaluation-report.json", root, directory));
  }
  const auto found =
      std::ranges::find_if(paths, [&](const auto& path) { return path_below(root, path) && exists(path); });
  if (found == paths.end())
    fail("{} There is none for {} in docs/progress.json or docs/{}-*/.", no_evaluation_report, feature, feature);
  return report_at(root, *found);
}

}  // namespace fixwright
