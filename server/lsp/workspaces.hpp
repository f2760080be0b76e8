#pragma once

#include <functional>
#include <map>
#include <memory>
#include <set>
#include <string>
#include <vector>

#include "server/lsp/client.hpp"
#include "server/lsp/view.hpp"
#include "server/lsp/worker.hpp"

namespace fixwright::lsp {

/// The repositories that the client has folders in. It keeps their views fresh and their diagnostics published.
/// It belongs to the loop's thread.
class Workspaces {
public:
  using Views = std::vector<std::shared_ptr<const View>>;
  explicit Workspaces(Client& client) : client_(client) {}

  /// `reports` are the client's patterns; a relative one counts from each folder.
  void start(const Strings& folders, Strings reports);
  void change_folders(const Strings& added, const Strings& removed);
  void open_report(const std::string& root, const std::string& path);
  void refresh(const std::string& root, Refresh refresh);
  /// Calls `task` once the loading that is under way has ended.
  void when_loaded(std::function<void()> task);
  /// Runs a task that only reads views, off the loop.
  void in_background(std::function<void()> task) { loader_.add(std::move(task)); }

  Views views() const;
  /// The view that shows findings in this file; null if none does.
  std::shared_ptr<const View> view_showing(const std::string& path) const;
  /// The innermost workspace that holds the path; null if none does.
  std::shared_ptr<const View> view_holding(const std::string& path) const;

  /// The file was opened, edited or closed.
  void follow(const std::string& path, std::chrono::milliseconds delay);

  /// Called with each new view.
  std::function<void(const View&)> on_new_view;

private:
  struct Workspace {
    Scope scope;
    /// The loader's own latest view, so that queued refreshes build on one another.
    std::shared_ptr<std::shared_ptr<const View>> latest =
        std::make_shared<std::shared_ptr<const View>>(std::make_shared<View>());
    std::shared_ptr<const View> view = *latest;
  };

  void add_folder(const std::string& spelt, const std::string& root);
  void poll();
  void adopt(const std::string& root, const std::shared_ptr<const View>& view);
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
