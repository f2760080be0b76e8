#pragma once

#include <unordered_map>
#include <vector>

#include "core/git/repository.hpp"

namespace fixwright {

/// The versions that files had in recent commits. It is used to find the text that an older report was made from.
struct RecentHistory {
  /// An earlier commit, described by how it differs from a later commit.
  struct EarlierCommit {
    ObjectId commit;
    std::int64_t replaced_at = 0;  ///< The commit time of the later commit, in seconds.
    /// The earlier commit's blob for each of its files that the later commit has changed or lacks.
    std::unordered_map<std::string, ObjectId> blobs;
  };
  struct Version {
    ObjectId blob;
    std::int64_t replaced_at = 0;  ///< The time of the commit that replaced this version, in seconds.
  };

  /// HEAD's first-parent ancestors, newest first. Each is compared with its child in that chain.
  std::vector<EarlierCommit> ancestors;
  /// The other commits in HEAD's recent reflog, such as the one before a switch or an amend. Each is compared with
  /// HEAD.
  std::vector<EarlierCommit> reflog_commits;
  /// For each path, the most recent version that a commit has replaced or removed.
  std::unordered_map<std::string, Version> replaced;

  static RecentHistory read(const Git& git, const ObjectId& head);
};

}  // namespace fixwright
