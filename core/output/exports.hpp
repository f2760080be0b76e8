#pragma once

#include <string>

#include "core/output/finding_list.hpp"

// These functions export the pending findings in the formats that CI systems show. Positions refer to the working
// files.
namespace fixwright {

using Exporter = std::string (*)(const RepoState& state, const FindingList& list);

/// Returns SARIF 2.1.0 that GitHub's code scanning accepts.
std::string to_sarif(const RepoState& state, const FindingList& list);
/// Returns workflow commands for GitHub Actions. The most severe come first, since GitHub shows only a few.
std::string to_github_annotations(const RepoState& state, const FindingList& list);
std::string to_gitlab_code_quality(const RepoState& state, const FindingList& list);
/// Returns reviewdog's format, with the fixes as suggestions.
std::string to_rdjson(const RepoState& state, const FindingList& list);

/// Returns the finding's title and description, without repeating the title if the description starts with it.
std::string whole_message(const Finding& finding);

}  // namespace fixwright
