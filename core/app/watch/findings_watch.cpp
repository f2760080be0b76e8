#include "core/app/watch/findings_watch.hpp"

#include <algorithm>
#include <set>
#include <utility>

#include "core/app/fixed_by_hand.hpp"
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

/// A file whose findings are all fixed or dismissed is still watched, since editing it can reopen them.
Strings files_of(const Catalog& catalog, const std::string& root) {
  std::set<std::string_view> distinct;
  for (const auto& finding : catalog.findings) {
    if (finding.place.resolved) distinct.insert(finding.place.path);
  }
  Strings paths;
  for (const auto path : distinct) paths.push_back(join_path(root, path));
  return paths;
}

Strings missing_among(Strings paths) {
  std::erase_if(paths, [](const std::string& path) { return exists(path); });
  return paths;
}

/// Returns whether a finding's file or a fix's text was not found, or the file has gone since. Another commit may bring
/// it, or it may have been moved.
bool has_unlocated(const Findings& findings, const std::string& root) {
  std::set<std::string_view> seen;
  const auto has_gone = [&](const Place& place) {
    return place.resolved && seen.insert(place.path).second && !exists(join_path(root, place.path));
  };
  const auto is_stale = [](const Option& option) { return option.problem && option.problem->code == Code::stale; };
  return std::ranges::any_of(findings, [&](const Finding& finding) {
    return finding.path_problem() || has_gone(finding.place) || std::ranges::any_of(finding.options, is_stale);
  });
}

}  // namespace

std::uint64_t FindingsWatch::inputs_stamp(const LoadRequest& request) const {
  auto paths = config_paths(root_);
  if (workspace_) {
    for (const auto& report : reports_for(*workspace_, request)) {
      paths.push_back(report.path);
      if (!report.source.empty()) paths.push_back(partial_scans_file(workspace_->state, report.source));
    }
  }
  return Digest().add(stamp_of(paths)).add(static_cast<std::uint64_t>(exists(root_ + "/.git"))).value();
}

FindingsWatch::Stamps FindingsWatch::current_stamps(const LoadRequest& request) const {
  Stamps stamps{inputs_stamp(request), stamp_of(git_files_), stamp_of(files_)};
  for (const auto& cached : reports_) stamps.inputs += stamp_of(cached.second.report.info.joined_files);
  return stamps;
}

std::shared_ptr<const Catalog> FindingsWatch::load_changed_reports(const RepoState& state, const LoadRequest& request,
                                                                   bool may_have_moved) {
  auto earlier = std::exchange(reports_, {});
  std::vector<LocatedReport> reports;
  for (const auto& info : reports_for(state.workspace(), request)) {
    const auto stamp = stamp_of({info.path}) + stamp_of(config_paths(root_));
    const auto is_current = [&](const CachedReport& cached) {
      return cached.stamp == stamp + stamp_of(cached.report.info.joined_files) &&
             !(may_have_moved && has_unlocated(cached.report.findings, root_));
    };
    std::optional<LocatedReport> report;
    if (auto cached = earlier.extract(info.path); cached && is_current(cached.mapped())) {
      report = std::move(cached.mapped().report);
    } else {
      report = load_report(state, info, request);
    }
    if (!report) continue;
    const auto joined_stamp = stamp_of(report->info.joined_files);
    stamps_.inputs += joined_stamp;
    const auto entry = reports_.try_emplace(info.path, CachedReport{stamp + joined_stamp, std::move(*report)}).first;
    reports.push_back(entry->second.report);
  }
  return std::make_shared<Catalog>(make_catalog(state, std::move(reports), request));
}

WatchResult FindingsWatch::read(const LoadRequest& request, bool reloads, bool may_have_moved) {
  const auto warnings = std::make_shared<WarningRelay>();
  workspace_ = Workspace::open(root_, warn_through(warnings));
  WriteLock::recover_if_idle(workspace_);

  // Each stamp is taken before its files are read, so that a change in between is seen by the next update.
  git_files_ = git_files_of(*workspace_);
  stamps_.git = stamp_of(git_files_);
  if (reloads) stamps_.inputs = inputs_stamp(request);
  const RepoState state(workspace_);
  const auto catalog = reloads ? load_changed_reports(state, request, may_have_moved) : latest_->snapshot->catalog();
  files_ = files_of(*catalog, workspace_->root);
  stamps_.files = stamp_of(files_);
  missing_files_ = missing_among(files_);

  const auto current = state.with_current_disk();
  WatchResult result{std::make_shared<FindingsSnapshot>(current, catalog, warnings)};
  if (workspace_->git) {
    const auto* earlier = latest_->fixed_by_hand ? latest_->fixed_by_hand->catalog().get() : nullptr;
    auto fixed = latest_->snapshot ? findings_fixed_by_hand(*latest_->snapshot, *result.snapshot, current, earlier)
                                   : findings_fixed_by_hand_before_start(*catalog, current);
    if (fixed) result.fixed_by_hand = std::make_shared<FindingsSnapshot>(current, std::move(fixed), warnings);
  }
  result.snapshot->statuses();  // Computing them now puts their errors and warnings into this result.
  result.warnings = warnings->take_stored();
  if (!workspace_->git) result.problem.emplace(workspace_->git.refusal().cause);
  return result;
}

std::shared_ptr<const WatchResult> FindingsWatch::update(const LoadRequest& request, Refresh refresh) {
  const std::scoped_lock lock(mutex_);
  const auto now = current_stamps(request);
  // `read` frees the index, and reports a failure to do so. After a failure it waits for a change, like any other.
  const bool frees_index = workspace_ && !latest_->problem && WriteLock::is_index_lock_abandoned(*workspace_);
  if (refresh == Refresh::if_changed && now == stamps_ && !frees_index) return latest_;
  if (refresh == Refresh::all) reports_.clear();
  const bool may_have_moved = now.git != stamps_.git || missing_among(files_) != missing_files_;
  const bool reloads = refresh == Refresh::all || !latest_->snapshot || latest_->problem ||
                       now.inputs != stamps_.inputs ||
                       (may_have_moved && has_unlocated(latest_->snapshot->catalog()->findings, root_));

  WatchResult result{.snapshot = latest_->snapshot, .fixed_by_hand = latest_->fixed_by_hand};
  try {
    result = read(request, reloads, may_have_moved);
  } catch (const std::exception& error) {
    const auto* own = dynamic_cast<const Error*>(&error);
    result.problem = own != nullptr ? *own : Error(error.what());
    stamps_ = current_stamps(request);
  }
  latest_ = std::make_shared<WatchResult>(std::move(result));
  return latest_;
}

}  // namespace fixwright
