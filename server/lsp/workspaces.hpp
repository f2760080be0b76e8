#pragma once

#include <functional>
#include <map>
#include <memory>
#include <set>
#include <string>
#include <vector>

#include "server/lsp/client.hpp"
#include "server/lsp/findings/editor_model.hpp"
#include "server/lsp/worker.hpp"

namespace fixwright::lsp {

/// The repositories that the client has directories in. It keeps their displays fresh and their diagnostics published.
/// It belongs to the loop's thread.
class Workspaces {
public:
  using EditorModels = std::vector<std::shared_ptr<const EditorModel>>;
  explicit Workspaces(Client& client) : client_(client) {}

  /// `reports` are the client's patterns; a relative one counts from each directory.
  void start(const Strings& directories, Strings reports);
  void change_directories(const Strings& added, const Strings& removed);
  void open_report(const std::string& root, const std::string& path);
  void show_pull_request(const std::string& root, std::shared_ptr<const PullRequest> pull_request);
  void refresh(const std::string& root, Refresh refresh);
  /// Calls `task` once the loading that is under way has ended.
  void when_loaded(std::function<void()> task);
  /// Runs a task that only reads displays, off the loop.
  void in_background(std::function<void()> task) { loader_.add(std::move(task)); }

  EditorModels models() const;
  /// The display that shows findings in this file; null if none does.
  std::shared_ptr<const EditorModel> display_showing(const std::string& path) const;
  /// The innermost workspace that holds the path; null if none does.
  std::shared_ptr<const EditorModel> display_holding(const std::string& path) const;

  /// The file was opened, edited or closed.
  void follow(const std::string& path, std::chrono::milliseconds delay);

  /// Called with each new display.
  std::function<void(const EditorModel&)> on_new_display;
  /// Called with the files that an earlier server still owed a write, from the top.
  std::function<void(const Scope&, const Strings&)> on_adopted_debts;

private:
  struct Workspace {
    Scope scope;
    /// The loader's own latest display, so that queued refreshes build on one another.
    std::shared_ptr<std::shared_ptr<const EditorModel>> latest =
        std::make_shared<std::shared_ptr<const EditorModel>>(std::make_shared<EditorModel>());
    std::shared_ptr<const EditorModel> model = *latest;
  };

  void add_directory(const std::string& spelt, const std::string& root);
  void poll();
  /// On the loader.
  void adopt_debts(const Scope& scope);
  void adopt(const std::string& root, const std::shared_ptr<const EditorModel>& model);
  void publish(const std::string& path);
  void publish_all();

  Client& client_;
  Strings report_patterns_;
  std::map<std::string, Workspace> workspaces_;  ///< By root.
  struct Published {
    std::string uri;
    std::uint64_t content = 0;
  };
  std::map<std::string, Published> published_;
  std::map<std::string, std::uint64_t> keystrokes_;
  std::set<std::string> told_;
  Worker loader_;
};

}  // namespace fixwright::lsp
