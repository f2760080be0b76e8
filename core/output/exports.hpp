#pragma once

#include <string>

#include "core/output/finding_list.hpp"

// The pending findings, at their places in the working files, in the formats that CI systems show.
namespace fixwright {

using Exporter = std::string (*)(const RepoState& state, const FindingList& list);

/// SARIF 2.1.0, fit for GitHub's upload.
std::string to_sarif(const RepoState& state, const FindingList& list);
/// Workflow commands for GitHub Actions, the most severe first, since it shows only a few.
std::string to_github_annotations(const RepoState& state, const FindingList& list);
std::string to_gitlab_code_quality(const RepoState& state, const FindingList& list);
/// For reviewdog, with the fixes.
std::string to_rdjson(const RepoState& state, const FindingList& list);

/// The title, and the description where that says more.
std::string whole_message(const Finding& finding);

}  // namespace fixwright
