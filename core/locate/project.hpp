#pragma once

#include <memory>
#include <optional>
#include <string>

#include "core/config/config.hpp"
#include "core/locate/file_versions.hpp"
#include "core/state/ledger.hpp"
#include "core/state/text_store.hpp"

namespace fixwright {

/// A work tree with its repository, config and state, opened for one command. One thread uses it at a time.
class Project {
public:
  /// `folder` is anywhere in the work tree. Outside a repository it is the top itself, and nothing can be committed.
  Project(const std::string& folder, Warn warn);
  Project(const Project&) = delete;
  Project& operator=(const Project&) = delete;

  const std::string& root() const { return root_; }
  const Warn& warn() const { return warn_; }
  Config& config() { return config_; }
  const StateFolder& state() const { return state_; }
  TextStore& texts() { return texts_; }

  bool has_repository() const { return static_cast<bool>(repository_); }
  std::string why_no_repository() const { return repository_ ? "" : repository_.refusal().cause; }
  /// These throw, with git's reason, where there is no repository.
  void require_repository() const;
  const Repository& repository() const;
  Objects& objects();
  CheckoutForm& form();

  FileVersions& files();
  Ledger& ledger();
  /// Forgets those two, after someone else may have changed them.
  void refresh();

  /// Keeps an earlier version of `path` for later runs.
  void keep(const std::string& path, const Text& text) { texts_.keep(text, files().committed_id(path)); }

  /// Held by the one process that may publish. See `take_turn`.
  std::optional<FileLock> run_lock;

private:
  Warn warn_;
  Result<Repository> repository_;
  std::string root_;
  Config config_;
  StateFolder state_;
  std::unique_ptr<Objects> objects_;
  std::unique_ptr<CheckoutForm> form_;
  TextStore texts_;
  std::optional<FileVersions> files_;
  std::optional<Ledger> ledger_;
};

}  // namespace fixwright
