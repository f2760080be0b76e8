#pragma once

#include <map>
#include <memory>
#include <mutex>

#include "core/app/findings_snapshot.hpp"
#include "core/load/loading.hpp"

namespace fixwright {

/// The current findings of a watched work tree.
struct WatchResult {
  /// The last snapshot that could be loaded. It is null until a load has succeeded.
  std::shared_ptr<const FindingsSnapshot> snapshot;
  std::optional<Error> problem;  ///< Why nothing can be loaded or committed here.
  Strings warnings;
  /// The findings of HEAD that a saved but uncommitted change has fixed. It is null if there are none.
  std::shared_ptr<const FindingsSnapshot> fixed_by_hand;
};

/// How much to read again even if no change is detected.
enum class Refresh : std::uint8_t { if_changed, statuses, all };

/// Keeps a work tree's findings up to date, by polling the metadata of the files that they depend on.
///
///     update(request, Refresh::if_changed);  // The first call reads every report.
///     update(request, Refresh::if_changed);  // Nothing changed, so this returns the same pointer.
///     // After an edit or a commit, the next call keeps the catalog and computes the statuses again.
///     // After a tool rewrites one report, the next call reads only that report.
///
/// Any thread may call, and calls wait for each other.
class FindingsWatch {
public:
  explicit FindingsWatch(std::string root) : root_(std::move(root)) {}

  /// This does not throw: an error becomes the result's `problem`.
  std::shared_ptr<const WatchResult> update(const LoadRequest& request, Refresh refresh);

  /// Returns nothing until `update` has opened the work tree.
  std::optional<StateDirectory> state_directory() {
    const std::scoped_lock lock(mutex_);
    return workspace_ ? std::optional(workspace_->state) : std::nullopt;
  }

private:
  /// Digests of the times and sizes of the files that a result was made from.
  struct Stamps {
    std::uint64_t inputs = 0;  ///< The config and the reports.
    std::uint64_t git = 0;     ///< HEAD, the ledger and the dismissals.
    std::uint64_t files = 0;   ///< The files that have findings.
    bool operator==(const Stamps&) const = default;
  };
  struct CachedReport {
    std::uint64_t stamp;
    LocatedReport report;
  };

  Stamps current_stamps(const LoadRequest& request) const;
  std::uint64_t inputs_stamp(const LoadRequest& request) const;
  std::shared_ptr<const Catalog> load_changed_reports(const RepoState& state, const LoadRequest& request,
                                                      bool may_have_moved);
  /// Without `reloads`, the result has the catalog of `latest_`.
  WatchResult read(const LoadRequest& request, bool reloads, bool may_have_moved);

  std::string root_;
  std::mutex mutex_;
  std::shared_ptr<const WatchResult> latest_ = std::make_shared<WatchResult>();
  std::shared_ptr<const Workspace> workspace_;
  std::map<std::string, CachedReport> reports_;  ///< The key is the report's path.
  Strings git_files_;
  Strings files_;
  Strings missing_files_;  ///< Those of `files_` that did not exist at the last read.
  Stamps stamps_;
};

}  // namespace fixwright
