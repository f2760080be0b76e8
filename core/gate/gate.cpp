#include "core/gate/gate.hpp"

#include <algorithm>

#include "core/base/unicode.hpp"

namespace fixwright {
namespace {

std::optional<Error> error_for_unfinished_tool(const Catalog& catalog, bool compared_with_base) {
  for (const auto& report : catalog.reports) {
    const bool was_compared = compared_with_base && !report.source.empty();
    if (report.failures.empty() || was_compared) continue;
    return Error(
        fmt::format("{} comes from a run that did not finish, or could not be read completely, so findings may be "
                    "missing: {}. Fix that, and run the tool again.",
                    report.name, shortened(one_line(report.failures[0]), 300)));
  }
  return std::nullopt;
}

}  // namespace

GateResult judge_gate(const Catalog& catalog, const Statuses& statuses, const FindingIndexes& findings, GateRule rule) {
  GateResult result;
  for (const auto index : findings) {
    // A stale finding counts, because only its fix is known to be out of date.
    const bool is_pending = statuses[index] == Status::open || statuses[index] == Status::stale;
    if (is_pending && is_at_least(catalog.findings[index].severity, rule.fail_on)) result.failing.push_back(index);
  }
  if (result.failing.empty()) result.error = error_for_unfinished_tool(catalog, rule.compared_with_base);
  return result;
}

}  // namespace fixwright
