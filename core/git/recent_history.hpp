#pragma once

#include <unordered_map>
#include <vector>

#include "core/git/repository.hpp"

namespace fixwright {

/// What the files were a short while ago.
struct RecentHistory {
  /// A commit, by the files that it has otherwise than some later one.
  struct PastCommit {
    ObjectId commit;
    std::int64_t until = 0;  ///< The later one's time, in seconds.
    std::unordered_map<std::string, ObjectId> blobs;
  };
  struct Version {
    ObjectId blob;
    std::int64_t until = 0;
  };

  std::vector<PastCommit> ancestors;  ///< HEAD's first parents, newest first, each against the one before.
  std::vector<PastCommit> visited;  ///< Where HEAD has lately been, as before a switch or an amend, each against HEAD.
  /// By path, the last version that a commit has replaced or removed.
  std::unordered_map<std::string, Version> replaced;

  static RecentHistory read(const Git& git, const ObjectId& head);
};

}  // namespace fixwright
