#include "server/lsp/view.hpp"

#include <algorithm>

#include "core/base/glob.hpp"
#include "core/load/discovery.hpp"
#include "core/load/loading.hpp"
#include "core/publish/recovery.hpp"
#include "core/state/dismissals.hpp"
#include "server/lsp/diagnostics.hpp"

namespace fixwright::lsp {
namespace {

std::uint64_t stamp_of(const Strings& paths) {
  Digest digest;
  for (const auto& path : paths) {
    const auto info = file_info(path, Links::follow);
    digest.add(path).add(info.size).add(info.inode).add(static_cast<std::uint64_t>(info.modified_ns));
  }
  return digest.value();
}

LoadRequest request_for(const Scope& scope) {
  LoadRequest request{
      .extra_reports = scope.opened_reports, .discovers = scope.report_patterns.empty(), .tolerant = true};
  request.folder = scope.folders.empty() ? scope.root : scope.folders.begin()->first;
  for (const auto& folder : scope.folders) request.other_folders.push_back(folder.first);
  for (const auto& pattern : scope.report_patterns) {
    std::ranges::move(exists(pattern) ? Strings{pattern} : expand_glob("/", pattern),
                      std::back_inserter(request.extra_reports));
  }
  return request;
}

std::uint64_t inputs_stamp(const View& view) {
  const auto& root = view.scope.root;
  const auto request = request_for(view.scope);
  auto paths = request.extra_reports;
  if (request.discovers && view.state) {
    for (const auto& report : discover_reports(root, view.config, *view.state, request.other_folders))
      paths.push_back(report.path);
  }
  for (const auto name : config_files) paths.push_back(join_path(root, name));
  return Digest().add(stamp_of(paths)).add(static_cast<std::uint64_t>(exists(root + "/.git"))).value();
}

std::uint64_t joined_stamp(const Catalog& catalog) {
  std::uint64_t stamp = 0;
  for (const auto& report : catalog.reports) stamp += stamp_of(report.joined_files);
  return stamp;
}

std::uint64_t files_stamp(const View& view) {
  Strings paths;
  for (const auto& file : view.files) paths.push_back(file.first);
  return stamp_of(paths);
}

/// A commit changes the branch's file and not HEAD, so both are watched.
Strings git_files_of(Project& project) {
  if (!project.has_repository()) return {};
  const auto& repository = project.repository();
  const auto head = read_file(repository.git_dir() + "/HEAD").value_or("");
  return {repository.git_dir() + "/HEAD",
          join_path(repository.common_dir(), trim(head.substr(head.find(' ') + 1))),
          repository.common_dir() + "/packed-refs",
          repository.common_dir() + "/reftable/tables.list",
          project.state().path(ledger_file),
          project.state().path(dismissals_file)};
}

void fill_files(View& view, Project& project, const View& previous, Counting counting) {
  for (FindingIndex i = 0; i < view.statuses.size(); ++i) {
    const auto& finding = view.catalog->findings[i];
    // A file whose findings are all closed is still watched, since editing it can reopen them.
    auto& file = view.files[view.home_of(finding)];
    if (view.statuses[i] == Status::open || view.statuses[i] == Status::stale) file.findings.push_back(i);
    if (view.statuses[i] == Status::open && !finding.rule.empty() && !finding.options.empty())
      ++view.open_by_rule[finding.rule];
  }
  view.files_stamp = files_stamp(view);
  project.files().forget_disk();
  for (auto& [path, file] : view.files) {
    const bool has_places =
        std::ranges::any_of(file.findings, [&](FindingIndex i) { return view.catalog->findings[i].place.resolved; });
    if (has_places) file.disk = project.files().disk_text(path_below(view.scope.root, path).value());
    Digest signature;
    signature.add(view.generation).add(file.disk.value_or(Text()).id());
    for (const auto index : file.findings) signature.add(index).add(static_cast<std::uint64_t>(view.statuses[index]));
    file.signature = signature.value();
    if (const auto old = previous.files.find(path);
        old != previous.files.end() && old->second.signature == file.signature) {
      file.diagnostics = old->second.diagnostics;
      file.disk = old->second.disk;
    } else {
      PlaceFollower follower(file.disk.value_or(Text()), counting);
      file.diagnostics = std::make_shared<std::string>(diagnostics_json(view, file.findings, follower));
    }
  }
}

/// Another commit may bring the files or the text that such findings are waiting for.
bool has_unlocated_findings(const Catalog& catalog) {
  return std::ranges::any_of(catalog.findings, [](const Finding& finding) {
    return finding.path_problem || std::ranges::any_of(finding.options, [](const Option& option) {
             return option.problem && option.problem->code == Code::stale;
           });
  });
}

void load(View& view, const View& previous, bool reread, Counting counting) {
  Project project(view.scope.root, [&](const std::string& warning) { view.warnings.push_back(warning); });
  view.config = project.config();
  view.state.emplace(project.state().path({}), [](const std::string&) {});
  view.problem = project.why_no_repository();
  recover_if_idle(project);
  // Stamps are taken before what they stand for is read, so that no change can fall in between.
  view.git_files = git_files_of(project);
  view.git_stamp = stamp_of(view.git_files);
  if (reread) {
    view.inputs_stamp = inputs_stamp(view);
    view.catalog = std::make_shared<Catalog>(load_catalog(project, request_for(view.scope)));
    view.inputs_stamp += joined_stamp(*view.catalog);
    ++view.generation;
  }
  view.statuses = statuses_of(project, *view.catalog);
  fill_files(view, project, previous, counting);
}

}  // namespace

std::string Scope::uri_of(const std::string& path) const {
  for (const auto& [real, spelt] : folders) {
    if (const auto below = path_below(real, path)) return file_uri(join_path(spelt, *below));
  }
  return file_uri(path);
}

std::string View::home_of(const Finding& finding) const {
  if (finding.place.resolved) return join_path(scope.root, finding.place.path);
  const auto& report = catalog->reports[finding.report];
  return report.scanned ? join_path(scope.root, config_files[0]) : report.path;
}

bool View::is_usable(const Finding& finding, const Option& option) const {
  return !option.problem && (!option.worded() || config.fixer_for(finding.rule, finding.files) != nullptr);
}

std::shared_ptr<const View> refresh_view(const Scope& scope, const View& previous, Refresh refresh, Counting counting) {
  const bool git_changed = stamp_of(previous.git_files) != previous.git_stamp;
  const bool reread = refresh == Refresh::all ||
                      inputs_stamp(previous) + joined_stamp(*previous.catalog) != previous.inputs_stamp ||
                      (git_changed && has_unlocated_findings(*previous.catalog));
  if (!reread && !git_changed && refresh == Refresh::if_changed && files_stamp(previous) == previous.files_stamp)
    return nullptr;

  auto view = std::make_shared<View>(View{.scope = scope,
                                          .catalog = previous.catalog,
                                          .generation = previous.generation,
                                          .inputs_stamp = previous.inputs_stamp});
  try {
    load(*view, previous, reread, counting);
  } catch (const std::exception& error) {
    // While the user mends a config, the findings that they were looking at stay.
    *view = previous;
    view->scope = scope;
    view->problem = error.what();
    view->warnings.clear();
    view->inputs_stamp = inputs_stamp(*view) + joined_stamp(*view->catalog);
    view->git_stamp = stamp_of(view->git_files);
    view->files_stamp = files_stamp(*view);
  }
  return view;
}

}  // namespace fixwright::lsp
