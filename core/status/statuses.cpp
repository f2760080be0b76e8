#include "core/status/statuses.hpp"

#include <algorithm>

#include "core/base/distinct_paths.hpp"
#include "core/status/dismissing.hpp"
#include "core/tracking/applied_fixes.hpp"

namespace fixwright {
namespace {

using Fit = Placement::Kind;

Status status_of(const Option& option, Tracker& tracker, const RepoState& state) {
  if (option.problem) return option.problem->code == Code::stale ? Status::stale : Status::open;
  bool present = !option.fix.empty();
  for (const auto& part : option.fix) {
    const auto kind = tracker.place(part, state.head_text(part.path()), Layer::head).kind;
    const auto on_disk = [&] { return tracker.place(part, state.disk_text(part.path()), Layer::working).kind; };
    // A fix for uncommitted lines is not stale, nor fixed because HEAD lacks them. It waits for their commit.
    present = present && kind == Fit::present && on_disk() != Fit::fits;
    if (kind == Fit::conflict || (kind == Fit::changed && on_disk() > Fit::present)) return Status::stale;
  }
  return present ? Status::fixed : Status::open;
}

Status status_of(const Finding& finding, AppliedFixes& applied_fixes, const RepoState& state) {
  if (applied_fixes.has_fixed(finding)) return Status::fixed;
  bool usable = finding.options.empty();
  for (const auto& option : finding.options) {
    const auto status = status_of(option, applied_fixes.tracker(), state);
    if (status == Status::fixed) return status;
    usable |= status == Status::open;
  }
  return usable ? Status::open : Status::stale;
}

}  // namespace

Statuses statuses_of(const RepoState& state, const Catalog& catalog) {
  DistinctPaths distinct;
  for (const auto& finding : catalog.findings) distinct.add(finding.files);
  state.expect(distinct.paths());

  AppliedFixes applied_fixes(state, catalog.findings);
  Statuses statuses;
  statuses.reserve(catalog.findings.size());
  for (const auto& finding : catalog.findings) statuses.push_back(status_of(finding, applied_fixes, state));
  for (const auto& [index, reason] : dismissed_among(state, catalog.findings)) {
    if (statuses[index] != Status::fixed) statuses[index] = Status::dismissed;
  }
  return statuses;
}

}  // namespace fixwright
