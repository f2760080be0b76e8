#include "core/status/statuses.hpp"

#include <algorithm>

#include "core/base/distinct_paths.hpp"
#include "core/status/committed_reviews.hpp"
#include "core/status/dismissing.hpp"
#include "core/tracking/applied_fixes.hpp"

namespace fixwright {
namespace {

Status status_of(const Option& option, Tracker& tracker, const RepoState& state) {
  if (option.problem) return option.problem->code == Code::stale ? Status::stale : Status::open;
  bool is_applied = !option.fix.empty();
  for (const auto& part : option.fix) {
    const auto at_head = tracker.place(part, state.head_text(part.path()), Layer::head);
    const auto on_disk = [&] { return tracker.place(part, state.disk_text(part.path()), Layer::working); };
    // A fix for uncommitted lines stays open until they are committed. HEAD lacks those lines, so judged by HEAD
    // alone the fix would look stale, or already applied if it deletes them.
    is_applied = is_applied && at_head.is_present() && !on_disk().fits();
    // The user may have staged a change that takes the conflicting fix back.
    if (at_head.kind == Placement::Kind::conflict && state.index_text(part.path()) != part.baseline())
      return Status::stale;
    if (at_head.kind == Placement::Kind::changed && !on_disk().fits_or_is_present()) return Status::stale;
  }
  return is_applied ? Status::fixed : Status::open;
}

Status status_of(const Finding& finding, AppliedFixes& applied_fixes, const RepoState& state) {
  if (applied_fixes.has_fixed(finding)) return Status::fixed;
  bool usable = finding.options.empty();
  for (const auto& option : finding.options) {
    const auto status = status_of(option, applied_fixes.tracker(), state);
    if (status == Status::fixed) return status;
    if (status == Status::open) usable = true;
  }
  return usable ? Status::open : Status::stale;
}

}  // namespace

Statuses statuses_of(const RepoState& state, const Catalog& catalog) {
  DistinctPaths distinct;
  for (const auto& finding : catalog.findings) distinct.add(finding.files());
  state.prefetch_attributes(distinct.paths());

  AppliedFixes applied_fixes(state, catalog.findings);
  Statuses statuses;
  statuses.reserve(catalog.findings.size());
  for (const auto& finding : catalog.findings) statuses.push_back(status_of(finding, applied_fixes, state));
  for (const auto index : fixed_by_trailers(state, catalog, statuses)) statuses[index] = Status::fixed;
  for (const auto& [index, reason] : dismissed_among(state, catalog)) {
    if (statuses[index] != Status::fixed) statuses[index] = Status::dismissed;
  }
  return statuses;
}

}  // namespace fixwright
