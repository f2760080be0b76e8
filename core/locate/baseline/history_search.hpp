#pragma once

#include <map>
#include <optional>

#include "core/locate/baseline/position_evidence.hpp"
#include "core/workspace/repo_state.hpp"

// Whether a report fits the files of some recent commit better than the text that it is taken to have seen.
namespace fixwright {

struct AssumedFile {
  const std::string& path;
  const PositionEvidence& evidence;
  Text text;
  MismatchScore mismatch;
};

struct BetterCommit {
  ObjectId commit;
  std::map<std::string, Text> differing;  ///< What it has of the files that are otherwise there.
};

/// The commit that fits all of `files` together best, if that is strictly better than they do.
std::optional<BetterCommit> better_commit(const RepoState& state, const std::vector<AssumedFile>& files);

/// Whether the working file or a recent version is free of the contradictions that `file` has.
bool has_better_version(const RepoState& state, const AssumedFile& file);

}  // namespace fixwright
