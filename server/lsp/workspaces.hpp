#pragma once

#include <functional>
#include <map>
#include <memory>
#include <set>
#include <string>
#include <vector>

#include "server/lsp/client.hpp"
#include "server/lsp/findings/diagnostic_publisher.hpp"
#include "server/lsp/findings/editor_model.hpp"
#include "server/lsp/worker.hpp"

namespace fixwright::lsp {

/// The repositories that contain the client's workspace folders. This class keeps an up-to-date `EditorModel` of each,
/// and publishes its diagnostics. Only the event loop's thread may call it; loading runs on a worker, the loader.
///
/// For example, the client opens the workspace folders /shop/api and /shop/web, and both are in the repository /shop:
///   1. `start` makes one workspace, with the root /shop, and the loader builds its model.
///   2. The model is posted to the event loop, which publishes the diagnostics of each file that has findings.
///   3. Twice a second the loader asks the engine for changes. After a commit or a new report, step 2 repeats.
///   4. When the user types in /shop/api/a.c, `publish_after` moves that file's diagnostics. Nothing is loaded.
class Workspaces {
public:
  using EditorModels = std::vector<std::shared_ptr<const EditorModel>>;
  explicit Workspaces(Client& client) : client_(client) {}

  /// `reports` are the client's report patterns. A relative pattern is resolved against each workspace folder.
  /// `new_since` is a revision for all workspaces, or an object that maps repository roots' URIs to revisions, or null.
  void start(const Strings& folders, Strings reports, Json new_since);
  void change_folders(const Strings& added, const Strings& removed);
  /// Adds a report to those that the workspace loads, from its next refresh on.
  void open_report(const std::string& root, const std::string& path);
  void show_pull_request(const std::string& root, std::shared_ptr<const PullRequest> pull_request);
  /// Returns null if the workspace shows all findings.
  std::shared_ptr<const NewSinceFilter> new_since(const std::string& root) const;
  /// The filter, which may be null, applies from the workspace's next refresh on.
  void set_new_since(const std::string& root, std::shared_ptr<const NewSinceFilter> filter);
  /// Queues a reload of the workspace's model. The diagnostics are published if the model changes.
  void refresh(const std::string& root, Refresh refresh);
  /// Calls `task` on the event loop once all loading that is already queued has finished.
  void when_loaded(std::function<void()> task);
  /// Runs `task` on the loader. The task may only read models.
  void in_background(std::function<void()> task) { loader_.add(std::move(task)); }

  EditorModels models() const;
  /// Returns the model that shows findings in this file, or null.
  std::shared_ptr<const EditorModel> model_with_findings_in(const std::string& path) const;
  /// Returns the model of the innermost workspace that contains the path, or null.
  std::shared_ptr<const EditorModel> model_containing(const std::string& path) const;

  /// Publishes the diagnostics of a file that was opened, edited or closed. A later call for the same file within
  /// `delay` replaces this one.
  void publish_after(const std::string& path, std::chrono::milliseconds delay);

  /// Called with each new model, after its diagnostics are published.
  std::function<void(const EditorModel&)> on_new_model;
  /// Called with the files whose deferred writes an earlier server left behind. Paths are relative to the repository
  /// root.
  std::function<void(const Scope&, const Strings&)> on_inherited_writes;

private:
  struct Entry {
    Scope scope;
    /// The newest model that the loader has built. Only the loader uses it, so that each queued refresh starts from the
    /// result of the one before, which the event loop may not have received yet.
    std::shared_ptr<std::shared_ptr<const EditorModel>> latest =
        std::make_shared<std::shared_ptr<const EditorModel>>(std::make_shared<EditorModel>());
    std::shared_ptr<const EditorModel> model = *latest;  ///< The model that the event loop uses.
  };

  void add_folder(const std::string& client_path, const std::string& root);
  std::shared_ptr<const NewSinceFilter> initial_filter(const Scope& scope) const;
  void poll();
  /// Runs on the loader.
  void take_over_deferred_writes(const Scope& scope);
  void set_model(const std::string& root, const std::shared_ptr<const EditorModel>& model);
  void show_new_warnings(const EditorModel& model);
  void publish(const std::string& path);
  void publish_all();
  void notify_totals();

  Client& client_;
  Strings report_patterns_;
  Json initial_new_since_;
  std::map<std::string, Entry> workspaces_;  ///< The key is the repository root.
  DiagnosticPublisher publisher_{client_};
  std::map<std::string, std::uint64_t> change_counts_;  ///< The number of `publish_after` calls for each path.
  std::set<std::string> shown_warnings_;
  Worker loader_;
};

}  // namespace fixwright::lsp
