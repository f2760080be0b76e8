#include "core/load/loading.hpp"

#include <unistd.h>

#include <algorithm>
#include <future>
#include <set>

#include "core/base/clock.hpp"
#include "core/load/discovery.hpp"
#include "core/plan/planning.hpp"
#include "core/reports/formats.hpp"

namespace fixwright {
namespace {

[[noreturn]] void explain_no_report(Project& project) {
  const auto& config = project.config();
  if (!config.sources.empty())
    throw NoReport("the sources in fixwright.toml have not been run yet.", {Hint::Kind::scan});
  if (!config.reports.empty())
    throw NoReport(fmt::format("no file matches `reports` in fixwright.toml ({}). Run your tool first.",
                               join(config.reports, ", ")));
  const bool configured = exists(join_path(project.root(), config_files[0]));
  throw NoReport(
      fmt::format("there is no report to read. Either:\n"
                  "  {};\n"
                  "  name a report, as in `ruff check --output-format json | fixwright list -`; or\n"
                  "  put one in .fixwright/, or a *.sarif file at the top of the repository.",
                  configured ? "add a [[source]] to fixwright.toml"
                             : "run `fixwright init`, which sets up the linters that it finds here"));
}

std::vector<ReportInfo> reports_for(Project& project, const LoadRequest& request) {
  std::vector<ReportInfo> reports;
  for (const auto& name : request.reports) {
    auto& report = reports.emplace_back(
        report_at(project.root(), name == "-" ? "/dev/stdin" : normal_path(join_path(request.folder, name))));
    report.name = name == "-" ? "standard input" : name;
    report.named = true;
    // What comes through a pipe has just been made.
    if (file_info(report.path, Links::follow).kind == FileKind::other) report.written_ns = now_ns();
    if (name == "-") report.path.clear();
  }
  if (!reports.empty()) return reports;
  if (!request.feature.empty()) return {evaluation_report_of(project.root(), request.feature)};
  if (request.discovers)
    reports = discover_reports(project.root(), project.config(), project.state(), request.other_folders);
  for (const auto& path : request.extra_reports) {
    if (std::ranges::count(reports, path, &ReportInfo::path) == 0) reports.push_back(report_at(project.root(), path));
  }
  if (reports.empty() && !request.tolerant) explain_no_report(project);
  return reports;
}

std::string bytes_of(const ReportInfo& report) {
  if (report.path.empty()) return read_all(STDIN_FILENO, report.name, max_report_size);
  if (file_info(report.path, Links::follow).kind == FileKind::folder)
    fail("{} is a folder. Name the report in it.", report.name);
  auto bytes = read_file(report.path, max_report_size);
  if (!bytes) fail("{}: no such file. Check the path.", report.name);
  return std::move(*bytes);
}

std::vector<Report> read_reports(Project& project, const LoadRequest& request) {
  std::vector<Report> reports;
  const auto read = [&](const ReportInfo& info) {
    try {
      return read_report(bytes_of(info), info, project.root(), project.warn());
    } catch (const std::bad_alloc&) {
      fail("{}: there is not enough memory to read it. Split the report, or allow more.", info.name);
    }
  };
  for (const auto& info : reports_for(project, request)) {
    try {
      reports.push_back(read(info));
    } catch (const ForeignFile& error) {
      if (info.named && !request.tolerant) throw;
      project.warn()(error.what());
    } catch (const Error& error) {
      if (!request.tolerant) throw;
      project.warn()(error.what());
    }
  }
  const auto is_features = [&](const Report& report) {
    return report.evaluation && same_name(report.evaluation->feature, request.feature);
  };
  if (!request.feature.empty() && std::ranges::none_of(reports, is_features))
    fail("{} None of these is for {}.", no_evaluation_report, request.feature);
  if (reports.empty() && !request.tolerant) explain_no_report(project);
  return reports;
}

ImportLinks import_links(Project& project, const Catalog& catalog) {
  std::set<std::string> files;
  for (const auto& finding : catalog.findings) files.insert(finding.files.begin(), finding.files.end());
  try {
    return find_import_links({files.begin(), files.end()},
                             [&](const std::string& path) { return project.files().disk_text(path); });
  } catch (const Error& error) {
    project.warn()(
        fmt::format("imports could not be analysed ({}), so only shared files count as conflicts.", error.what()));
    return {};
  }
}

}  // namespace

Wishes wishes_of(const Catalog& catalog) {
  Wishes all;
  for (const auto& report : catalog.reports) {
    const auto& wishes = report.wishes;
    all.automatic |= wishes.automatic;
    all.import_conflicts |= wishes.import_conflicts;
    if (!all.policy) all.policy = wishes.policy;
    if (!all.commit_strategy) all.commit_strategy = wishes.commit_strategy;
    if (!all.max_parallel) all.max_parallel = wishes.max_parallel;
  }
  return all;
}

Policy policy_in_force(Project& project, const Wishes& wishes) {
  if (wishes.policy) return *wishes.policy;
  if (const auto& policy = project.config().policy) return *policy;
  const auto file = join_path(project.root(), ".claude/fix-policy.yaml");
  return exists(file) ? read_policy(Setting::load(file)) : Policy();
}

Catalog load_catalog(Project& project, const LoadRequest& request) {
  // git lists the files while we parse. Reading reports does not touch them.
  auto listing = std::async(std::launch::async, [&] { project.files(); });
  auto reports = read_reports(project, request);
  listing.get();

  auto catalog = make_catalog(project, std::move(reports), request);
  const auto wishes = wishes_of(catalog);
  const auto& config = project.config();
  const bool by_imports =
      request.conflicts.value_or(wishes.import_conflicts ? Conflicts::imports : config.conflicts) == Conflicts::imports;
  catalog.plan = make_plan(catalog, request.max_parallel.value_or(wishes.max_parallel.value_or(config.max_parallel)),
                           by_imports ? import_links(project, catalog) : ImportLinks(), project.warn());
  return catalog;
}

}  // namespace fixwright
