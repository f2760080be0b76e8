#include "server/lsp/watched_sources.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/base/clock.hpp"
#include "core/system/paths.hpp"
#include "server/allocator.hpp"
#include "server/lsp/background_host.hpp"
#include "server/lsp/hints.hpp"

namespace fixwright::lsp {
namespace {

using namespace std::chrono_literals;

/// The sources are not watched if the client names reports, because those replace the sources' scans.
bool has_watched_sources(const EditorModel& model) {
  return model.snapshot && model.problem.empty() && model.scope.report_patterns.empty() &&
         std::ranges::any_of(model.config.sources, &Source::watch);
}

Workspaces::EditorModels watched_models(const Workspaces& workspaces) {
  auto models = workspaces.models();
  std::erase_if(models, [](const auto& model) { return !has_watched_sources(*model); });
  return models;
}

}  // namespace

void WatchedSources::start() {
  workspaces_.when_loaded([this] { poll(); });
}

void WatchedSources::poll() {
  if (stop_.stop_requested()) return;
  detect_soon();
  client_.transport().after(500ms, [this] { poll(); });
}

void WatchedSources::saved(const std::string& path) {
  saved_.insert(path);
  detect_soon();
}

/// The first save is scanned at once, and saves that follow it quickly share one scan.
void WatchedSources::detect_soon() {
  constexpr double pause_seconds = 0.35;
  if (detecting_) return;
  detecting_ = true;
  const auto wait = std::max(0.0, last_scan_time_ + pause_seconds - steady_seconds());
  client_.transport().after(std::chrono::milliseconds(static_cast<int>(1000 * wait)), [this] { detect(); });
}

void WatchedSources::detect() {
  saved_earlier_.insert(saved_.begin(), saved_.end());
  detector_.add([this, models = watched_models(workspaces_), saved = std::exchange(saved_, {})] {
    std::vector<SourceKey> due;
    for (const auto& model : models) {
      for (auto& source : due_sources(*model, saved)) due.emplace_back(model->scope.root, std::move(source));
    }
    client_.transport().post([this, due] {
      for (const auto& key : due) start_scan(key);
      detecting_ = false;
      if (saved_.empty()) {
        scan_head_when_idle();
      } else {
        detect_soon();
      }
    });
  });
}

Strings WatchedSources::due_sources(const EditorModel& model, const std::set<std::string>& saved) {
  Strings saved_in_repository;
  for (const auto& path : saved) {
    if (const auto below = path_below(model.scope.root, path)) saved_in_repository.emplace_back(*below);
  }
  try {
    return model.scope.engine->due_sources(*model.snapshot, saved_in_repository);
  } catch (const std::exception& error) {
    client_.log(MessageType::error, render_error(error));
    return {};
  }
}

void WatchedSources::start_scan(const SourceKey& key) {
  constexpr auto slow_scan = 30s;
  const auto model = workspaces_.model_containing(key.first);
  auto& scanner = scanners_[key];
  if (scanner.busy || !model || model->scope.root != key.first || !has_watched_sources(*model)) return;
  scanner.busy = true;
  last_scan_time_ = steady_seconds();
  scanner.worker.add([this, key, model] {
    const bool scanned = scan(*model, key.second);
    client_.transport().post([this, key, scanned] { end_scan(key, scanned); });
  });
  client_.transport().after(slow_scan, [this, key, number = ++scanner.scans] {
    const auto& later = scanners_.at(key);
    if (!later.busy || later.scans != number || client_.is_asking_for_consent()) return;
    client_.show(
        MessageType::info,
        fmt::format(
            "fixwright's source `{}` has been running for 30 seconds, so its findings may be out of date. Saving one "
            "of its files starts it again.",
            key.second));
  });
}

bool WatchedSources::scan(const EditorModel& model, const std::string& source) {
  try {
    BackgroundHost host(client_, model.scope.root, stop_.get_token());
    const auto result = model.scope.engine->scan_watched_source(*model.snapshot, source, host, stop_.get_token());
    if (result.failure) {
      client_.show(MessageType::warning,
                   "fixwright keeps the earlier findings, because " + render_error(*result.failure));
    }
    // A source that prints without end has left hundreds of megabytes behind.
    if (result.scanned && !result.succeeded) release_unused_memory();
    return result.scanned;
  } catch (const std::exception& error) {
    client_.log(MessageType::error, render_error(error));
    return false;
  }
}

void WatchedSources::end_scan(const SourceKey& key, bool scanned) {
  if (!scanned) {
    scanners_.at(key).busy = false;
    return;
  }
  last_scan_time_ = steady_seconds();
  workspaces_.refresh(key.first, Refresh::if_changed);
  // The next scan inherits finding ids from this one, so it waits until these findings are loaded.
  workspaces_.when_loaded([this, key] {
    scanners_.at(key).busy = false;
    detect_soon();
  });
}

void WatchedSources::scan_head(const EditorModel& model, const std::set<std::string>& paths) {
  FindingIndexes findings;
  for (const auto& path : paths) {
    if (const auto file = model.files.find(path); file != model.files.end())
      std::ranges::copy(file->second.findings, std::back_inserter(findings));
  }
  if (findings.empty()) return;
  try {
    BackgroundHost host(client_, model.scope.root, stop_.get_token());
    Engine::scan_head(*model.snapshot, std::move(findings), host, stop_.get_token());
  } catch (const std::exception& error) {
    client_.log(MessageType::error, render_error(error));
  }
}

/// HEAD is scanned only when no source is running, so that the user does not wait for it to see diagnostics.
void WatchedSources::scan_head_when_idle() {
  const bool is_scanning = std::ranges::any_of(scanners_, [](const auto& entry) { return entry.second.busy; });
  if (is_scanning || scanning_head_ || saved_earlier_.empty()) return;
  scanning_head_ = true;
  head_scanner_.add([this, models = watched_models(workspaces_), paths = std::exchange(saved_earlier_, {})] {
    for (const auto& model : models) scan_head(*model, paths);
    client_.transport().post([this] { scanning_head_ = false; });
  });
}

}  // namespace fixwright::lsp
