#pragma once

#include <map>
#include <memory>
#include <mutex>

#include "core/app/findings_snapshot.hpp"
#include "core/load/loading.hpp"

namespace fixwright {

/// The latest look at a work tree that is being watched.
struct WatchResult {
  std::shared_ptr<const FindingsSnapshot>
      view;                      ///< Null until a look has worked. While there is a problem, the last good one.
  std::optional<Error> problem;  ///< Why nothing can be loaded or committed here.
  Strings warnings;
};

enum class Refresh : std::uint8_t { if_changed, statuses, all };

/// Tells when findings are out of date, and then reads only the reports that have changed. Any thread may ask.
class Watch {
public:
  explicit Watch(std::string directory) : directory_(std::move(directory)) {}

  /// The same sight as before if nothing has changed. It does not throw: a fault becomes the `problem`.
  std::shared_ptr<const WatchResult> look(const LoadRequest& request, Refresh refresh);

  /// Empty until a look has opened the work tree.
  std::optional<StateDirectory> state_directory() {
    const std::scoped_lock lock(mutex_);
    return workspace_ ? std::optional(workspace_->state) : std::nullopt;
  }

private:
  /// Digests of the times and sizes of what a sight was made from.
  struct Stamps {
    std::uint64_t inputs = 0;
    std::uint64_t git = 0;
    std::uint64_t files = 0;
    bool operator==(const Stamps&) const = default;
  };
  struct Part {
    std::uint64_t stamp;
    LocatedReport report;
  };

  Stamps stamps_now(const LoadRequest& request) const;
  std::uint64_t inputs_stamp(const LoadRequest& request) const;
  std::uint64_t stamp_of_part(const ReportInfo& report) const;
  std::shared_ptr<const Catalog> load(const RepoState& state, const LoadRequest& request, bool git_changed);
  void renew(WatchResult& watched, const LoadRequest& request, bool reloads, bool git_changed);

  std::string directory_;
  std::mutex mutex_;
  std::shared_ptr<const WatchResult> latest_ = std::make_shared<WatchResult>();
  std::shared_ptr<const Workspace> workspace_;
  std::map<std::string, Part> parts_;  ///< By the report's path.
  Strings git_files_;
  Strings files_;
  Stamps stamps_;
};

}  // namespace fixwright
