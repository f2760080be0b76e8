#include "server/lsp/workspaces.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "server/lsp/findings/diagnostics.hpp"

namespace fixwright::lsp {

void Workspaces::start(const Strings& directories, Strings reports) {
  report_patterns_ = std::move(reports);
  change_directories(directories, {});
  when_loaded([this] { poll(); });
}

void Workspaces::change_directories(const Strings& added, const Strings& removed) {
  for (const auto& directory : added) {
    loader_.add([this, directory] {
      client_.transport().post(
          [this, directory, root = Engine::root_of(directory)] { add_directory(directory, root); });
    });
  }
  if (removed.empty()) return;
  when_loaded([this, removed] {
    for (auto& [root, workspace] : workspaces_) {
      std::erase_if(workspace.scope.directories,
                    [&](const auto& directory) { return std::ranges::count(removed, directory.second) > 0; });
    }
    std::erase_if(workspaces_, [](const auto& entry) { return entry.second.scope.directories.empty(); });
    publish_all();
  });
}

void Workspaces::add_directory(const std::string& spelt, const std::string& root) {
  auto& scope = workspaces_[root].scope;
  scope.root = root;
  scope.diagnostic_parts = client_.can().diagnostic_parts;
  if (!scope.engine) scope.engine = std::make_shared<Engine>(root);
  scope.directories[real_path(spelt)] = spelt;
  for (const auto& pattern : report_patterns_) {
    const auto path =
        real_path(join_path(real_path(spelt), path_of_uri(pattern.starts_with("file:") ? pattern : file_uri(pattern))));
    // A report from outside all directories goes to the first.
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

void Workspaces::refresh(const std::string& root, Refresh refresh) {
  const auto workspace = workspaces_.find(root);
  if (workspace == workspaces_.end()) return;
  loader_.add([this, refresh, scope = workspace->second.scope, latest = workspace->second.latest,
               counting = client_.counting()] {
    adopt_debts(scope);
    if (auto model = refresh_model(scope, **latest, refresh, counting)) {
      client_.transport().post([this, root = scope.root, model = *latest = std::move(model)] { adopt(root, model); });
    }
  });
}

/// A look would pay them, and the editor may be about to bring their buffers back.
void Workspaces::adopt_debts(const Scope& scope) {
  try {
    if (auto paths = scope.engine->deferred_writes().take_over(); !paths.empty())
      client_.transport().post([this, scope, paths = std::move(paths)] { on_adopted_debts(scope, paths); });
  } catch (const std::exception&) {
    return;  // The look will meet the same fault, and tell of it.
  }
}

void Workspaces::when_loaded(std::function<void()> task) {
  // Twice through the loader's queue, since finding a directory's root is what queues its first load.
  const auto after_queue = [this](std::function<void()> next) {
    loader_.add([this, next = std::move(next)] { client_.transport().post(next); });
  };
  after_queue([after_queue, task = std::move(task)] { after_queue(task); });
}

/// Editors' own file watching misses new directories and all of .git, or is off.
void Workspaces::poll() {
  client_.transport().after(std::chrono::milliseconds(500), [this] {
    for (const auto& entry : workspaces_) refresh(entry.first, Refresh::if_changed);
    when_loaded([this] { poll(); });
  });
}

void Workspaces::adopt(const std::string& root, const std::shared_ptr<const EditorModel>& model) {
  const auto workspace = workspaces_.find(root);
  if (workspace == workspaces_.end()) return;
  const auto previous = std::exchange(workspace->second.model, model);
  publish_all();
  if (on_new_display) on_new_display(*model);

  const auto& warnings = model->watched->warnings;
  for (const auto& warning : warnings) client_.log(MessageType::warning, warning);
  const auto fresh = std::ranges::find_if(warnings, [&](const auto& warning) { return !told_.contains(warning); });
  if (fresh != warnings.end()) client_.show(MessageType::warning, "fixwright: " + *fresh);
  told_.insert(warnings.begin(), warnings.end());
  // A directory that has nothing to do with fixwright gets no message.
  const auto matters = [](const EditorModel& each) {
    return !each.problem.empty() && (!each.catalog->reports.empty() || each.is_configured);
  };
  if (matters(*model) && (!matters(*previous) || previous->problem != model->problem)) {
    client_.show(MessageType::warning, "fixwright cannot commit fixes: " + model->problem);
  }
}

Workspaces::EditorModels Workspaces::models() const {
  EditorModels models;
  for (const auto& entry : workspaces_) {
    if (!entry.second.model->scope.root.empty()) models.push_back(entry.second.model);
  }
  return models;
}

std::shared_ptr<const EditorModel> Workspaces::display_showing(const std::string& path) const {
  const auto found = std::find_if(workspaces_.rbegin(), workspaces_.rend(),
                                  [&](const auto& entry) { return entry.second.model->files.contains(path); });
  return found == workspaces_.rend() ? nullptr : found->second.model;
}

std::shared_ptr<const EditorModel> Workspaces::display_holding(const std::string& path) const {
  const auto found = std::find_if(workspaces_.rbegin(), workspaces_.rend(),
                                  [&](const auto& entry) { return path_below(entry.first, path).has_value(); });
  return found == workspaces_.rend() ? nullptr : found->second.model;
}

void Workspaces::follow(const std::string& path, std::chrono::milliseconds delay) {
  if (!display_showing(path)) return;
  client_.transport().after(delay, [this, path, keystroke = ++keystrokes_[path]] {
    if (keystrokes_[path] == keystroke) publish(path);
  });
}

void Workspaces::publish(const std::string& path) {
  const auto model = display_showing(path);
  const auto* file = model ? &model->files.at(path) : nullptr;
  const auto buffer = client_.buffers().find(path);
  const auto send = [&](const std::string& uri, std::string_view diagnostics) {
    client_.connection().notify_raw("textDocument/publishDiagnostics",
                                    fmt::format(R"({{"uri":{},"diagnostics":{}}})", Json(uri).dump(), diagnostics));
  };
  if (file == nullptr || file->findings.empty()) {
    if (const auto old = published_.extract(path)) send(old.mapped().uri, "[]");
    return;
  }
  std::string followed;
  Published next{model->scope.uri_of(path), file->signature};
  if (buffer != client_.buffers().end()) {
    PlaceFollower follower(in_checkout_form(buffer->second.text, file->disk), client_.counting());
    followed = diagnostics_json(*model, file->findings, follower);
    next = {buffer->second.uri, Digest().add(followed).value()};
  }
  auto& old = published_[path];
  if (old.content == next.content && old.uri == next.uri) return;
  if (!old.uri.empty() && path_of_uri(old.uri) != path_of_uri(next.uri)) send(old.uri, "[]");
  send(next.uri, followed.empty() ? *file->diagnostics : followed);
  old = std::move(next);
}

void Workspaces::publish_all() {
  std::set<std::string> closed;
  std::array<std::size_t, 4> counts{};
  std::size_t reports = 0;
  std::size_t sources = 0;
  bool configured = false;
  for (const auto& entry : published_) closed.insert(entry.first);
  for (const auto& model : models()) {
    for (const auto& file : model->files) closed.insert(file.first);
    for (const auto status : model->statuses) ++counts.at(static_cast<std::size_t>(status));
    reports += model->catalog->reports.size();
    sources += model->config.sources.size();
    configured |= model->is_configured;
  }
  for (const auto& buffer : client_.buffers()) {
    if (closed.erase(buffer.first) > 0) publish(buffer.first);
  }
  for (const auto& path : closed) publish(path);

  if (!protocol::at_path(client_.can().experimental, "/fixwright").is_object()) return;
  Json totals{{"reports", reports}, {"sources", sources}, {"configured", configured}};
  for (std::size_t i = 0; i < counts.size(); ++i) totals[std::string(name(static_cast<Status>(i)))] = counts.at(i);
  client_.connection().notify("fixwright/didChangeFindings", std::move(totals));
}

}  // namespace fixwright::lsp
