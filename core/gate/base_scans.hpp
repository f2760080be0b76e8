#pragma once

#include <optional>
#include <stop_token>

#include "core/system/file_lock.hpp"
#include "core/verify/verdict.hpp"
#include "core/workspace/repo_state.hpp"

namespace fixwright {

/// What the sources say of the commit that a branch started from. It needs no `WriteLock`, and throws if a source
/// fails.
class BaseScans {
public:
  BaseScans(RepoState state, ObjectId base, AskConsent ask, ShowActivity show, std::stop_token stop);

  struct Scan {
    FindingAnchors findings;
    Strings unfinished;  ///< What the tool says that it could not do.
  };

  /// A scan is kept for its tree, and used again for a day while the source and its program stay the same.
  Scan of(const Source& source);
  /// Throws if the source reports `anchor`, one of its own, even with that file emptied.
  void require_sight(const Source& source, const FindingAnchor& anchor);

private:
  std::string stored_name(const Source& source) const;
  std::optional<Scan> load(const std::string& name) const;
  void save(const std::string& name, const Scan& scan) const;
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
