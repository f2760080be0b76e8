#pragma once

#include <optional>
#include <stop_token>

#include "core/system/file_lock.hpp"
#include "core/verify/verdict.hpp"
#include "core/workspace/repo_state.hpp"

namespace fixwright {

/// Scans the commit that a branch started from, so that the branch's new findings can be separated from older ones.
/// It needs no `WriteLock`, and throws if a source fails.
class BaseScans {
public:
  BaseScans(RepoState state, ObjectId base, AskConsent ask, ShowActivity show, std::stop_token stop);

  struct Scan {
    FindingAnchors findings;
    Strings unfinished;  ///< What the tool says that it could not do.
  };

  /// Returns the source's findings in the base commit. They are cached on disk for a day, as long as the commit's tree,
  /// the source's settings and its installed program stay the same.
  Scan of(const Source& source);
  /// Throws if the source still reports `anchor`, one of its findings, when that file is emptied. Such a source does
  /// not read the scratch checkout, so its scan of the base means nothing. A success is cached as a scan is.
  void require_reads_checkout(const Source& source, const FindingAnchor& anchor);

private:
  /// Returns the path of the cached scan in the state directory.
  std::string stored_name(const Source& source) const;
  std::optional<Scan> load(const std::string& name) const;
  void save(const std::string& name, const Scan& scan) const;
  /// Creates the checkout on first use, and waits until no other process is using it.
  Checkout& checkout();
  Scan scan(const Source& source);

  RepoState state_;
  ObjectId base_;
  ObjectId tree_;
  Strings shared_;
  AskConsent ask_;
  ShowActivity show_;
  std::stop_token stop_;
  std::optional<FileLock> lock_;
  std::optional<Checkout> checkout_;
};

}  // namespace fixwright
