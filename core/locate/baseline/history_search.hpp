#pragma once

#include <map>
#include <optional>

#include "core/locate/baseline/position_evidence.hpp"
#include "core/workspace/repo_state.hpp"

// These functions search recent history for versions of files that fit a report better than its baselines do.
namespace fixwright {

/// A file, the text that the report is taken to have seen, and how badly that text fits the report.
struct AssumedFile {
  const std::string& path;
  const PositionEvidence& evidence;
  Text text;
  MismatchScore mismatch;
};

struct BetterCommit {
  ObjectId commit;
  std::map<std::string, Text> differing;  ///< The commit's text of each file that differs from its baseline.
};

/// Returns the recent commit that fits the report best over all `files`, if it fits strictly better than their texts.
std::optional<BetterCommit> better_commit(const RepoState& state, const std::vector<AssumedFile>& files);

/// Whether the working file or a recent version has no contradictions, and fits at least as well as `file.text`.
bool has_better_version(const RepoState& state, const AssumedFile& file);

}  // namespace fixwright
