#pragma once

#include <span>

#include "core/identity/match.hpp"
#include "core/workspace/repo_state.hpp"

// A scan stops listing a finding as soon as the user has fixed it in the working file, but HEAD has it until they
// commit. These functions keep the ids of such findings, so that the user can still name them.
namespace fixwright {

struct FormerFinding {
  FindingAnchor anchor;  ///< It has the finding's id, and its place in the text that HEAD had.
  std::string source;
  Severity severity = Severity::medium;
  std::string url;  ///< The link to the rule.
};

/// Stores those findings of the source's earlier scan whose files have had uncommitted edits since.
void remember_former_findings(const RepoState& state, const std::string& source, const Findings& earlier);

std::vector<FormerFinding> former_findings(const RepoState& state);

}  // namespace fixwright
