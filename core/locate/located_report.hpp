#pragma once

#include <functional>
#include <map>
#include <vector>

#include "core/base/digest.hpp"
#include "core/model/finding.hpp"
#include "core/reports/report.hpp"

namespace fixwright {

/// One report's findings after they have been located, and before `join_reports` merges them into a catalog.
struct LocatedReport {
  ReportInfo info;
  Findings findings;
  std::vector<Digest> identities;  ///< `FindingIdentity::digest` for each finding, in the same order.
  std::size_t hidden = 0;
  std::size_t duplicates = 0;
  /// Maps the id that a fresh clone would give a finding to the id that it has inherited here.
  std::map<std::string, std::string> other_ids;

  /// Keeps the findings for whose index `is_kept` returns true, together with their identities.
  void keep_only(const std::function<bool(std::size_t)>& is_kept) {
    std::size_t kept = 0;
    for (std::size_t i = 0; i < findings.size(); ++i) {
      if (!is_kept(i)) continue;
      if (kept < i) findings[kept] = std::move(findings[i]);
      identities[kept] = identities[i];
      ++kept;
    }
    findings.resize(kept);
    identities.resize(kept);
  }
};

}  // namespace fixwright
