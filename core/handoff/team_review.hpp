#pragma once

#include <memory>
#include <set>
#include <string>

#include "core/config/config.hpp"
#include "core/locate/catalog.hpp"
#include "core/model/outcome.hpp"

namespace fixwright {

/// The findings that one round of a run was about.
struct RoundFindings {
  std::shared_ptr<const Catalog> catalog;
  FindingIndexes findings;
};

/// Writes fix-plan.json for the first round, and with a `summary` also execution-results.json and fix-summary.json.
/// They go to `directory`; if that is empty, to the fix/ directory of each team review among the reports, or
/// among `only_reports` if there are any.
void write_review_files(const std::vector<RoundFindings>& rounds, const Config& config, const Summary* summary,
                        const std::string& directory, const std::set<std::size_t>& only_reports = {});

}  // namespace fixwright
