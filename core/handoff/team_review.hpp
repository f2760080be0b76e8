#pragma once

#include <set>
#include <string>

#include "core/config/config.hpp"
#include "core/locate/catalog.hpp"
#include "core/model/outcome.hpp"

namespace fixwright {

/// Writes fix-plan.json for `findings`, and with a `summary` also execution-results.json and fix-summary.json.
/// They go to `folder`; if that is empty, to the fix/ folder of each team review among the reports, or
/// among `only_reports` if there are any.
void write_review_files(const Catalog& catalog, const Config& config, const FindingIndexes& findings,
                        const Summary* summary, const std::string& folder,
                        const std::set<std::size_t>& only_reports = {});

}  // namespace fixwright
