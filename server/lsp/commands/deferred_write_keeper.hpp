#pragma once

#include <map>

#include "server/lsp/client.hpp"
#include "server/lsp/findings/editor_model.hpp"
#include "server/lsp/worker.hpp"

namespace fixwright::lsp {

/// Sees to it that a committed fix which is only in a buffer reaches the disk. Its members are for the loop's thread,
/// and their paths are absolute.
class DeferredWriteKeeper {
public:
  /// `worker` is the one that runs commands, so that no fix is under way meanwhile.
  DeferredWriteKeeper(Client& client, Worker& worker) : client_(client), worker_(worker) {}

  void add(const Scope& scope, const std::string& path);
  /// From an earlier server. These `paths` are from the top.
  void adopt(const Scope& scope, const Strings& paths);

  /// Gives a buffer that has gone back to the disk's text its fix again.
  void changed(const std::string& path);
  void saved(const std::string& path);
  void closed(const std::string& path);
  /// Forgets what is owed to files that have been written since.
  void review(const EditorModel& model);
  /// Pays all, but for buffers with other unsaved typing, which the editor may bring back at its next start.
  void finish();

private:
  struct Debt {
    Scope scope;
    std::string path;       ///< From the top.
    bool restored = false;  ///< Whoever takes the fix out twice means it.
  };

  void on_worker(std::function<void()> action);
  /// On the worker.
  void restore(const Debt& debt);

  Client& client_;
  Worker& worker_;
  std::map<std::string, Debt> deferred_;
};

}  // namespace fixwright::lsp
