#pragma once

#include <vector>

#include "core/locate/catalog.hpp"
#include "core/locate/located_report.hpp"

namespace fixwright {

/// Merges reports into one catalog, whose plan is left empty. Of duplicate findings, the first is kept. A finding
/// whose id is taken gets another. Edits that are known to be unsafe are refused; see `refuse_unsafe_edits`.
Catalog join_reports(std::vector<LocatedReport> reports, const Warn& warn);

}  // namespace fixwright
