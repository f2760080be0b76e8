#pragma once

#include <map>
#include <string>
#include <vector>

#include "core/locate/catalog.hpp"
#include "core/locate/project.hpp"

namespace fixwright {

/// One for each finding. They are derived from the catalog, the ledger and HEAD, and never stored.
using Statuses = std::vector<Status>;

Statuses statuses_of(Project& project, const Catalog& catalog);

/// Hides the findings, in this report and in later ones, or shows them again.
void dismiss(Project& project, const Catalog& catalog, const FindingIndexes& findings, const std::string& reason);
void undismiss(Project& project, const Catalog& catalog, const FindingIndexes& findings);

}  // namespace fixwright
