#pragma once

#include <string_view>

#include "core/locate/catalog.hpp"
#include "core/plan/imports.hpp"

namespace fixwright {

/// Whether a plan includes the finding. It leaves out info findings, a review's skipped ones, and a tool's without a
/// fix.
bool is_planned(const Finding& finding);

/// Sorts the findings into groups and phases. A finding goes into a later phase than those it depends on or conflicts
/// with. `max_parallel` caps the size of a phase, unless it is 0. Cycles and unknown dependencies cause warnings.
///
/// Findings conflict if they share a file, or if `imports` links their files. With `by_ranges`, findings that consist
/// of known edits conflict only if those edits do, and they do not count towards the cap.
Plan make_plan(const Catalog& catalog, std::size_t max_parallel, const ImportLinks& imports, bool by_ranges,
               const Warn& warn);

/// Returns the catalog's plan for only `findings`, which must be sorted. Phases keep their numbers, and may be empty.
Plan narrow_plan(const Catalog& catalog, const FindingIndexes& findings);

/// Whether the plan is small: at most one group, of at most five findings.
bool is_quick_path(const Plan& plan);
std::size_t planned_count(const Plan& plan);

}  // namespace fixwright
