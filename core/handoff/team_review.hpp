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
/// The files go to `directory`. If that is empty, each report that is a team review gets them in its own fix/
/// directory; `only_reports`, unless it is empty, limits that to the reports with those indexes.
void write_review_files(const std::vector<RoundFindings>& rounds, const Config& config, const Summary* summary,
                        const std::string& directory, const std::set<std::size_t>& only_reports = {});

}  // namespace fixwright
