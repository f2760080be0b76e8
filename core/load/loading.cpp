#include "core/load/loading.hpp"

#include <unistd.h>

#include <algorithm>
#include <set>

#include "core/base/clock.hpp"
#include "core/forge/forge.hpp"
#include "core/load/discovery.hpp"
#include "core/locate/join_reports.hpp"
#include "core/locate/tree_view.hpp"
#include "core/plan/planning.hpp"
#include "core/pull_requests/review_threads.hpp"
#include "core/reports/formats.hpp"
#include "core/sources/last_scan.hpp"
#include "core/system/glob.hpp"

namespace fixwright {
namespace {

[[noreturn]] void throw_no_report(const Workspace& workspace) {
  const auto& config = workspace.config;
  if (!config.sources.empty())
    throw NoReport("the sources in fixwright.toml have not been run yet.", {Hint::Kind::scan});
  if (!config.reports.empty()) {
    throw NoReport(fmt::format("no file matches `reports` in fixwright.toml ({}). Run your tool first.",
                               join(config.reports, ", ")));
  }
  const bool configured = exists(join_path(workspace.root, config_files[0]));
  throw NoReport(
      fmt::format("there is no report to read. Either:\n  {};\n  name a report, as in `ruff check --output-format json "
                  "| fixwright list -`; or\n  put one in .fixwright/, or a *.sarif file in the repository root.",
                  configured ? "add a [[source]] to fixwright.toml"
                             : "run `fixwright init`, which sets up the linters that it finds here"));
}

std::string bytes_of(const ReportInfo& report) {
  if (report.path.empty()) return read_all(STDIN_FILENO, report.name, max_report_size);
  if (file_info(report.path, Links::follow).kind == FileKind::directory)
    fail("{} is a directory. Name a report file instead.", report.name);
  auto bytes = read_file(report.path, max_report_size);
  if (!bytes) fail("{}: no such file. Check the path.", report.name);
  return std::move(*bytes);
}

ReportInfo threads_info(int pull_request) {
  const auto name = fmt::format("pull request {}", pull_request);
  return {.name = name, .digest = Digest().add(name).hex(), .written_ns = now_ns(), .pull_request = pull_request};
}

LocatedReport load_threads(const RepoState& state, const ReportInfo& report, const LoadRequest& request) {
  const auto& fetched = request.fetched_pull_request;
  auto threads =
      read_threads(fetched ? *fetched : Forge(state.root(), {}).pull_request(report.pull_request), report, state);
  // The request's base and mappings do not apply: a thread names its own commit, and its path starts at the root.
  return locate_report(state, std::move(threads), {.directory = state.root()});
}

ImportLinks import_links(const RepoState& state, const Catalog& catalog) {
  std::set<std::string> files;
  for (const auto& finding : catalog.findings) files.insert(finding.files().begin(), finding.files().end());
  try {
    return find_import_links({files.begin(), files.end()}, WorkTreeView(state).tracked_files(),
                             [&](const std::string& path) { return state.disk_text(path); });
  } catch (const Error& error) {
    state.workspace().warn(
        fmt::format("imports could not be analysed ({}), so only shared files count as conflicts.", error.what()));
    return {};
  }
}

}  // namespace

std::vector<ReportInfo> reports_for(const Workspace& workspace, const LoadRequest& request) {
  const auto& root = workspace.root;
  std::vector<ReportInfo> reports;
  for (const auto& name : request.reports) {
    auto& report = reports.emplace_back(
        report_at(root, name == "-" ? "/dev/stdin" : normal_path(join_path(request.directory, name))));
    report.name = name == "-" ? "standard input" : name;
    report.named = true;
    // A pipe has no useful modification time, so its report counts as just written.
    if (file_info(report.path, Links::follow).kind == FileKind::other) report.written_ns = now_ns();
    if (name == "-") report.path.clear();
  }
  if (request.pull_request != 0) reports.push_back(threads_info(request.pull_request));
  if (!reports.empty()) return reports;
  if (!request.feature.empty()) return {evaluation_report_of(root, request.feature)};

  if (request.patterns.empty())
    reports = discover_reports(root, workspace.config, workspace.state, request.other_directories);
  auto paths = request.extra_reports;
  for (const auto& pattern : request.patterns) {
    if (exists(pattern)) {
      paths.push_back(pattern);
    } else {
      std::ranges::move(expand_glob("/", pattern), std::back_inserter(paths));
    }
  }
  for (const auto& path : paths) {
    if (std::ranges::count(reports, path, &ReportInfo::path) == 0) reports.push_back(report_at(root, path));
  }
  if (request.fetched_pull_request) reports.push_back(threads_info(request.fetched_pull_request->number));
  return reports;
}

std::optional<LocatedReport> load_report(const RepoState& state, const ReportInfo& report, const LoadRequest& request) {
  const auto& warn = state.workspace().warn;
  try {
    if (report.pull_request != 0) return load_threads(state, report, request);
    if (!report.source.empty()) return locate_whole_scan(state, report.source, request, warn);
    return locate_report(state, read_report(bytes_of(report), report, state.root(), warn), request);
  } catch (const std::bad_alloc&) {
    fail("{}: there is not enough memory to read it. Split the report, or raise the memory limit.", report.name);
  } catch (const ForeignFile& error) {
    if (report.named && !request.tolerant) throw;
    warn(error.what());
  } catch (const Error& error) {
    if (!request.tolerant) throw;
    warn(error.what());
  }
  return std::nullopt;
}

ReportOptions options_requested_by(const Catalog& catalog) {
  ReportOptions all;
  for (const auto& report : catalog.reports) {
    const auto& requested = report.requested;
    all.automatic |= requested.automatic;
    all.import_conflicts |= requested.import_conflicts;
    if (!all.policy) all.policy = requested.policy;
    if (!all.commit_strategy) all.commit_strategy = requested.commit_strategy;
    if (!all.max_parallel) all.max_parallel = requested.max_parallel;
  }
  return all;
}

Policy policy_in_force(const Workspace& workspace, const ReportOptions& requested) {
  if (requested.policy) return *requested.policy;
  if (const auto& policy = workspace.config.policy) return *policy;
  const auto file = join_path(workspace.root, ".claude/fix-policy.yaml");
  return exists(file) ? read_policy(Setting::load(file)) : Policy();
}

Catalog make_catalog(const RepoState& state, std::vector<LocatedReport> reports, const LoadRequest& request) {
  const auto& workspace = state.workspace();
  const auto is_for_feature = [&](const LocatedReport& report) {
    return report.info.evaluation && same_name(report.info.evaluation->feature, request.feature);
  };
  if (!request.feature.empty() && std::ranges::none_of(reports, is_for_feature))
    fail("{} None of these is for {}.", no_evaluation_report, request.feature);
  if (reports.empty() && !request.tolerant) throw_no_report(workspace);

  for (auto& report : reports) {
    if (!report.info.source.empty()) add_partial_scans(state, report, request);
  }
  return plan_catalog(state, std::move(reports), request);
}

Catalog plan_catalog(const RepoState& state, std::vector<LocatedReport> reports, const LoadRequest& request) {
  const auto& workspace = state.workspace();
  auto catalog = join_reports(std::move(reports), workspace.warn);
  const auto requested = options_requested_by(catalog);
  const auto& config = workspace.config;
  const auto conflicts = request.conflicts.value_or(requested.import_conflicts ? Conflicts::imports : config.conflicts);
  const auto max_parallel = request.max_parallel.value_or(requested.max_parallel.value_or(config.max_parallel));
  const auto links = conflicts == Conflicts::imports ? import_links(state, catalog) : ImportLinks();
  catalog.plan = make_plan(catalog, max_parallel, links, conflicts == Conflicts::ranges, workspace.warn);
  return catalog;
}

Catalog load_catalog(const RepoState& state, const LoadRequest& request) {
  std::vector<LocatedReport> reports;
  for (const auto& info : reports_for(state.workspace(), request)) {
    if (auto report = load_report(state, info, request)) reports.push_back(std::move(*report));
  }
  return make_catalog(state, std::move(reports), request);
}

}  // namespace fixwright
