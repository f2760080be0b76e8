#include "server/lsp/workspaces.hpp"

#include <algorithm>
#include <array>

#include "core/system/paths.hpp"

namespace fixwright::lsp {
namespace {

/// A workspace with no report and no config does not use fixwright, so its problem is not shown.
bool has_problem_to_show(const EditorModel& model) {
  return !model.problem.empty() && (!model.catalog->reports.empty() || model.is_configured);
}

}  // namespace

void Workspaces::start(const Strings& folders, Strings reports, Json new_since) {
  initial_new_since_ = std::move(new_since);
  report_patterns_ = std::move(reports);
  change_folders(folders, {});
  when_loaded([this] { poll(); });
}

void Workspaces::change_folders(const Strings& added, const Strings& removed) {
  for (const auto& folder : added) {
    loader_.add([this, folder] {
      client_.transport().post([this, folder, root = Engine::root_of(folder)] { add_folder(folder, root); });
    });
  }
  if (removed.empty()) return;
  when_loaded([this, removed] {
    for (auto& [root, workspace] : workspaces_) {
      std::erase_if(workspace.scope.folders,
                    [&](const auto& folder) { return std::ranges::count(removed, folder.second) > 0; });
    }
    std::erase_if(workspaces_, [](const auto& entry) { return entry.second.scope.folders.empty(); });
    publish_all();
  });
}

/// The filter hides nothing until the first comparison has ended.
std::shared_ptr<const NewSinceFilter> Workspaces::initial_filter(const Scope& scope) const {
  const auto revision =
      initial_new_since_.is_object() ? initial_new_since_.value(scope.uri_of(scope.root), Json()) : initial_new_since_;
  if (!revision.is_string() || revision == "") return nullptr;
  return std::make_shared<NewSinceFilter>(NewSinceFilter{revision.get<std::string>()});
}

void Workspaces::add_folder(const std::string& client_path, const std::string& root) {
  auto& scope = workspaces_[root].scope;
  scope.root = root;
  scope.diagnostic_parts = client_.capabilities().diagnostic_parts;
  scope.folders[real_path(client_path)] = client_path;
  if (!scope.engine) {
    scope.engine = std::make_shared<Engine>(root);
    scope.new_since = initial_filter(scope);
  }
  for (const auto& pattern : report_patterns_) {
    const auto path = real_path(
        join_path(real_path(client_path), path_of_uri(pattern.starts_with("file:") ? pattern : file_uri(pattern))));
    // An absolute pattern applies to the workspace that contains it, and to the first workspace in any case.
    if (!pattern.starts_with('/') || path_below(root, path) || workspaces_.size() == 1)
      scope.report_patterns.push_back(path);
  }
  refresh(root, Refresh::all);
}

void Workspaces::open_report(const std::string& root, const std::string& path) {
  auto& opened = workspaces_.at(root).scope.opened_reports;
  if (std::ranges::count(opened, path) == 0) opened.push_back(path);
}

void Workspaces::show_pull_request(const std::string& root, std::shared_ptr<const PullRequest> pull_request) {
  if (const auto workspace = workspaces_.find(root); workspace != workspaces_.end())
    workspace->second.scope.pull_request = std::move(pull_request);
}

std::shared_ptr<const NewSinceFilter> Workspaces::new_since(const std::string& root) const {
  const auto workspace = workspaces_.find(root);
  return workspace == workspaces_.end() ? nullptr : workspace->second.scope.new_since;
}

void Workspaces::set_new_since(const std::string& root, std::shared_ptr<const NewSinceFilter> filter) {
  if (const auto workspace = workspaces_.find(root); workspace != workspaces_.end())
    workspace->second.scope.new_since = std::move(filter);
}

void Workspaces::refresh(const std::string& root, Refresh refresh) {
  const auto workspace = workspaces_.find(root);
  if (workspace == workspaces_.end()) return;
  loader_.add([this, refresh, scope = workspace->second.scope, latest = workspace->second.latest,
               counting = client_.counting()] {
    take_over_deferred_writes(scope);
    if (auto model = refresh_model(scope, **latest, refresh, counting)) {
      *latest = model;
      client_.transport().post([this, root = scope.root, model = std::move(model)] { set_model(root, model); });
    }
  });
}

/// Runs before each load. The load would otherwise flush these writes to disk, although the editor may be about to
/// restore the unsaved buffers of their files.
void Workspaces::take_over_deferred_writes(const Scope& scope) {
  try {
    if (auto paths = scope.engine->deferred_writes().take_over(); !paths.empty())
      client_.transport().post([this, scope, paths = std::move(paths)] { on_inherited_writes(scope, paths); });
  } catch (const std::exception&) {
    return;  // The load that follows hits the same error, and reports it.
  }
}

void Workspaces::when_loaded(std::function<void()> task) {
  // The task passes through the loader's queue twice, because a new folder's first load is queued only after its
  // repository root has been found.
  const auto after_queue = [this](std::function<void()> next) {
    loader_.add([this, next = std::move(next)] { client_.transport().post(next); });
  };
  after_queue([after_queue, task = std::move(task)] { after_queue(task); });
}

/// The server polls, because editors' own file watching is either off, or misses new directories and all of .git.
void Workspaces::poll() {
  client_.transport().after(std::chrono::milliseconds(500), [this] {
    for (const auto& entry : workspaces_) refresh(entry.first, Refresh::if_changed);
    when_loaded([this] { poll(); });
  });
}

void Workspaces::set_model(const std::string& root, const std::shared_ptr<const EditorModel>& model) {
  const auto workspace = workspaces_.find(root);
  if (workspace == workspaces_.end()) return;
  const auto previous = std::exchange(workspace->second.model, model);
  publish_all();
  if (on_new_model) on_new_model(*model);
  show_new_warnings(*model);
  if (has_problem_to_show(*model) && (!has_problem_to_show(*previous) || previous->problem != model->problem)) {
    client_.show(MessageType::warning, "fixwright cannot commit fixes: " + model->problem);
  }
}

/// Logs all the warnings, and shows the first that is new.
void Workspaces::show_new_warnings(const EditorModel& model) {
  const auto& warnings = model.watched->warnings;
  for (const auto& warning : warnings) client_.log(MessageType::warning, warning);
  const auto first_new =
      std::ranges::find_if(warnings, [&](const auto& warning) { return !shown_warnings_.contains(warning); });
  if (first_new != warnings.end()) client_.show(MessageType::warning, "fixwright: " + *first_new);
  shown_warnings_.insert(warnings.begin(), warnings.end());
}

Workspaces::EditorModels Workspaces::models() const {
  EditorModels models;
  for (const auto& entry : workspaces_) {
    if (!entry.second.model->scope.root.empty()) models.push_back(entry.second.model);
  }
  return models;
}

std::shared_ptr<const EditorModel> Workspaces::model_with_findings_in(const std::string& path) const {
  const auto found = std::find_if(workspaces_.rbegin(), workspaces_.rend(),
                                  [&](const auto& entry) { return entry.second.model->files.contains(path); });
  return found == workspaces_.rend() ? nullptr : found->second.model;
}

std::shared_ptr<const EditorModel> Workspaces::model_containing(const std::string& path) const {
  const auto found = std::find_if(workspaces_.rbegin(), workspaces_.rend(),
                                  [&](const auto& entry) { return path_below(entry.first, path).has_value(); });
  return found == workspaces_.rend() ? nullptr : found->second.model;
}

void Workspaces::publish_after(const std::string& path, std::chrono::milliseconds delay) {
  if (!model_with_findings_in(path)) return;
  const auto count = ++change_counts_[path];
  client_.transport().after(delay, [this, path, count] {
    if (change_counts_[path] == count) publish(path);
  });
}

void Workspaces::publish(const std::string& path) {
  publisher_.publish(path, model_with_findings_in(path).get());
}

void Workspaces::publish_all() {
  auto remaining = publisher_.paths();
  for (const auto& model : models()) {
    for (const auto& file : model->files) remaining.insert(file.first);
  }
  // Open files go first, because the user can see them.
  for (const auto& buffer : client_.buffers()) {
    if (remaining.erase(buffer.first) > 0) publish(buffer.first);
  }
  for (const auto& path : remaining) publish(path);
  notify_totals();
}

/// Sends `fixwright/didChangeFindings`, if the client knows fixwright's extensions.
void Workspaces::notify_totals() {
  if (!protocol::at_path(client_.capabilities().experimental, "/fixwright").is_object()) return;
  std::array<std::size_t, 4> counts{};
  std::size_t reports = 0;
  std::size_t sources = 0;
  bool configured = false;
  for (const auto& model : models()) {
    for (const auto index : model->shown_findings()) ++counts.at(static_cast<std::size_t>(model->statuses[index]));
    reports += model->catalog->reports.size();
    sources += model->config.sources.size();
    configured |= model->is_configured;
  }
  Json totals{{"reports", reports}, {"sources", sources}, {"configured", configured}};
  for (std::size_t i = 0; i < counts.size(); ++i) totals[std::string(name(static_cast<Status>(i)))] = counts.at(i);
  client_.connection().notify("fixwright/didChangeFindings", std::move(totals));
}

}  // namespace fixwright::lsp
