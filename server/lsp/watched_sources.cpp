#include "server/lsp/watched_sources.hpp"

#include <algorithm>

#include "core/base/clock.hpp"
#include "core/system/paths.hpp"
#include "server/lsp/hints.hpp"

namespace fixwright::lsp {
namespace {

using namespace std::chrono_literals;

/// The host for background scans. The user did not request them, so it asks for consent at most once.
class ScanHost : public Host {
public:
  ScanHost(Client& client, std::string root, std::stop_token stop)
      : client_(client), root_(std::move(root)), stop_(std::move(stop)) {}

  bool trusts(const Strings& commands) override { return client_.allows(root_, commands, false, stop_); }
  bool approves(const Approval& /*approval*/) override { return false; }
  bool has_person() const override { return false; }
  void warn(const std::string& text) override { client_.log(MessageType::warning, text); }
  void show(const Progress& progress) override { client_.log(MessageType::log, progress.activity); }

private:
  Client& client_;
  std::string root_;
  std::stop_token stop_;
};

/// The sources are not watched if the client names reports, because those replace the sources' scans.
bool has_watched_sources(const EditorModel& model) {
  return model.snapshot && model.problem.empty() && model.scope.report_patterns.empty() &&
         std::ranges::any_of(model.config.sources, &Source::watch);
}

}  // namespace

void WatchedSources::start() {
  workspaces_.when_loaded([this] { poll(); });
}

void WatchedSources::poll() {
  if (stop_.stop_requested()) return;
  run_soon();
  client_.transport().after(500ms, [this] { poll(); });
}

void WatchedSources::saved(const std::string& path) {
  saved_.insert(path);
  run_soon();
}

/// Schedules a scan. The first save is scanned at once, and saves that follow it quickly share one scan.
void WatchedSources::run_soon() {
  constexpr double pause_seconds = 0.35;
  if (busy_) return;
  busy_ = true;
  const auto wait = std::max(0.0, last_scan_time_ + pause_seconds - steady_seconds());
  client_.transport().after(std::chrono::milliseconds(static_cast<int>(1000 * wait)), [this] { run(); });
}

bool WatchedSources::scan_changes(const EditorModel& model, const std::set<std::string>& saved) {
  const auto& root = model.scope.root;
  Strings saved_in_repository;
  for (const auto& path : saved) {
    if (const auto below = path_below(root, path)) saved_in_repository.emplace_back(*below);
  }
  try {
    ScanHost host(client_, root, stop_.get_token());
    const auto round = model.scope.engine->scan_watched_sources(*model.snapshot, std::move(saved_in_repository), host,
                                                                stop_.get_token());
    for (const auto& failure : round.failures)
      client_.show(MessageType::warning, "fixwright keeps the earlier findings, because " + render_error(failure));
    return round.scanned;
  } catch (const std::exception& error) {
    client_.log(MessageType::error, render_error(error));
    return false;
  }
}

void WatchedSources::scan_head(const EditorModel& model, const std::set<std::string>& paths) {
  FindingIndexes findings;
  for (const auto& path : paths) {
    if (const auto file = model.files.find(path); file != model.files.end())
      std::ranges::copy(file->second.findings, std::back_inserter(findings));
  }
  if (findings.empty()) return;
  try {
    ScanHost host(client_, model.scope.root, stop_.get_token());
    Engine::scan_head(*model.snapshot, std::move(findings), host, stop_.get_token());
  } catch (const std::exception& error) {
    client_.log(MessageType::error, render_error(error));
  }
}

void WatchedSources::run() {
  auto models = workspaces_.models();
  std::erase_if(models, [](const auto& model) { return !has_watched_sources(*model); });
  // HEAD is scanned in a round with no new save, so that the user does not wait for it to see diagnostics.
  auto saved_earlier = saved_.empty() ? std::exchange(saved_earlier_, {}) : std::set<std::string>();
  saved_earlier_.insert(saved_.begin(), saved_.end());
  worker_.add(
      [this, models = std::move(models), saved = std::exchange(saved_, {}), saved_earlier = std::move(saved_earlier)] {
        Strings scanned;
        for (const auto& model : models) {
          scan_head(*model, saved_earlier);
          if (scan_changes(*model, saved)) scanned.push_back(model->scope.root);
        }
        client_.transport().post([this, scanned] {
          const auto next = [this] {
            busy_ = false;
            if (!saved_.empty()) run_soon();
          };
          if (scanned.empty()) return next();
          last_scan_time_ = steady_seconds();
          for (const auto& root : scanned) workspaces_.refresh(root, Refresh::if_changed);
          // The next scan inherits finding ids from this one, so it waits until these findings are loaded.
          workspaces_.when_loaded(next);
        });
      });
}

}  // namespace fixwright::lsp
