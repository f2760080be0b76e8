#pragma once

#include <string_view>

#include "core/locate/catalog.hpp"
#include "core/plan/imports.hpp"

namespace fixwright {

/// Whether the plan has a place for the finding.
bool is_planned(const Finding& finding);

/// Groups and phases. `max_parallel` of 0 is no cap. Cycles and unknown dependencies give warnings.
/// With `by_ranges`, findings with edits conflict only where those meet, and the cap bounds only the others.
Plan make_plan(const Catalog& catalog, std::size_t max_parallel, const ImportLinks& imports, bool by_ranges,
               const Warn& warn);

/// The plan for some of the findings only. Phases keep their numbers, and may be empty.
Plan narrow_plan(const Catalog& catalog, const FindingIndexes& findings);

bool is_quick_path(const Plan& plan);
std::size_t planned_count(const Plan& plan);

}  // namespace fixwright
