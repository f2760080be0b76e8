#include "core/app/watch.hpp"

#include <algorithm>
#include <set>

#include "core/config/shared_dismissals.hpp"
#include "core/publish/write_lock.hpp"
#include "core/state/dismissals.hpp"
#include "core/system/paths.hpp"

namespace fixwright {
namespace {

std::uint64_t stamp_of(const Strings& paths) {
  Digest digest;
  for (const auto& path : paths) {
    const auto info = file_info(path, Links::follow);
    digest.add(path).add(info.size).add(info.inode).add(static_cast<std::uint64_t>(info.modified_ns));
  }
  return digest.value();
}

Strings config_paths(const std::string& root) {
  Strings paths;
  for (const auto name : config_files) paths.push_back(join_path(root, name));
  return paths;
}

/// A commit changes the branch's file and not HEAD, so both are watched.
Strings git_files_of(const Workspace& workspace) {
  if (!workspace.git) return {};
  const auto& repository = *workspace.git;
  const auto head = read_file(repository.git_dir() + "/HEAD").value_or("");
  return {repository.git_dir() + "/HEAD",
          join_path(repository.common_dir(), trim(head.substr(head.find(' ') + 1))),
          repository.common_dir() + "/packed-refs",
          repository.common_dir() + "/reftable/tables.list",
          workspace.state.path(ledger_file),
          workspace.state.path(dismissals_file),
          join_path(workspace.root, shared_dismissals_file)};
}

/// A file whose findings are all closed is still watched, since editing it can reopen them.
Strings files_of(const Catalog& catalog, const std::string& root) {
  std::set<std::string_view> distinct;
  for (const auto& finding : catalog.findings) {
    if (finding.place.resolved) distinct.insert(finding.place.path);
  }
  Strings paths;
  for (const auto path : distinct) paths.push_back(join_path(root, path));
  return paths;
}

/// Another commit may bring the files or the text that such findings are waiting for.
bool has_unlocated(const std::vector<Finding>& findings) {
  const auto is_stale = [](const Option& option) { return option.problem && option.problem->code == Code::stale; };
  return std::ranges::any_of(findings, [&](const Finding& finding) {
    return finding.path_problem || std::ranges::any_of(finding.options, is_stale);
  });
}

/// A view may warn later, on any thread.
struct Warnings {
  std::mutex mutex;
  Strings texts;
};

}  // namespace

std::uint64_t Watch::stamp_of_part(const ReportInfo& report) const {
  return stamp_of({report.path}) + stamp_of(config_paths(directory_));
}

std::uint64_t Watch::inputs_stamp(const LoadRequest& request) const {
  auto paths = config_paths(directory_);
  for (const auto& report : workspace_ ? reports_for(*workspace_, request) : std::vector<ReportInfo>()) {
    paths.push_back(report.path);
    if (!report.source.empty()) paths.push_back(partial_scans_file(workspace_->state, report.source));
  }
  return Digest().add(stamp_of(paths)).add(static_cast<std::uint64_t>(exists(directory_ + "/.git"))).value();
}

Watch::Stamps Watch::stamps_now(const LoadRequest& request) const {
  Stamps stamps{inputs_stamp(request), stamp_of(git_files_), stamp_of(files_)};
  for (const auto& part : parts_) stamps.inputs += stamp_of(part.second.report.info.joined_files);
  return stamps;
}

std::shared_ptr<const Catalog> Watch::load(const RepoState& state, const LoadRequest& request, bool git_changed) {
  auto earlier = std::exchange(parts_, {});
  std::vector<LocatedReport> reports;
  for (const auto& info : reports_for(state.workspace(), request)) {
    const auto stamp = stamp_of_part(info);
    const auto kept = earlier.find(info.path);
    auto report = kept == earlier.end() ? std::nullopt : std::optional(std::move(kept->second.report));
    if (!report || kept->second.stamp != stamp + stamp_of(report->info.joined_files) ||
        (git_changed && has_unlocated(report->findings)))
      report = load_report(state, info, request);
    if (!report) continue;
    const auto joined = stamp_of(report->info.joined_files);
    stamps_.inputs += joined;
    reports.push_back(parts_.try_emplace(info.path, Part{stamp + joined, std::move(*report)}).first->second.report);
  }
  return std::make_shared<Catalog>(make_catalog(state, std::move(reports), request));
}

void Watch::renew(WatchResult& watched, const LoadRequest& request, bool reloads, bool git_changed) {
  const auto warnings = std::make_shared<Warnings>();
  workspace_ = Workspace::open(directory_, [warnings](const std::string& text) {
    const std::scoped_lock lock(warnings->mutex);
    warnings->texts.push_back(text);
  });
  WriteLock::recover_if_idle(workspace_);

  // Stamps are taken before what they stand for is read, so that no change can fall in between.
  git_files_ = git_files_of(*workspace_);
  stamps_.git = stamp_of(git_files_);
  if (reloads) stamps_.inputs = inputs_stamp(request);
  const RepoState state(workspace_);
  const auto catalog = reloads ? load(state, request, git_changed) : watched.view->catalog();
  files_ = files_of(*catalog, workspace_->root);
  stamps_.files = stamp_of(files_);
  const auto view = std::make_shared<FindingsSnapshot>(state.with_disk_now(), catalog);
  view->statuses();

  const std::scoped_lock lock(warnings->mutex);
  watched = {view, {}, warnings->texts};
  if (!workspace_->git) watched.problem.emplace(workspace_->git.refusal().cause);
}

std::shared_ptr<const WatchResult> Watch::look(const LoadRequest& request, Refresh refresh) {
  const std::scoped_lock lock(mutex_);
  const auto now = stamps_now(request);
  if (refresh == Refresh::if_changed && now == stamps_) return latest_;
  if (refresh == Refresh::all) parts_.clear();
  const bool git_changed = now.git != stamps_.git;
  const bool reloads = refresh == Refresh::all || !latest_->view || latest_->problem || now.inputs != stamps_.inputs ||
                       (git_changed && has_unlocated(latest_->view->catalog()->findings));

  WatchResult watched{latest_->view};
  try {
    renew(watched, request, reloads, git_changed);
  } catch (const std::exception& error) {
    const auto* own = dynamic_cast<const Error*>(&error);
    watched.problem = own != nullptr ? *own : Error(error.what());
    stamps_ = stamps_now(request);
  }
  return latest_ = std::make_shared<WatchResult>(std::move(watched));
}

}  // namespace fixwright
