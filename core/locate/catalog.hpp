#pragma once

#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "core/model/finding.hpp"
#include "core/model/plan.hpp"
#include "core/reports/report.hpp"

namespace fixwright {

/// The findings of one or more reports, with their plan. A loaded catalog never changes, so threads may share it.
struct Catalog {
  std::vector<ReportInfo> reports;
  std::vector<Finding> findings;
  std::unordered_map<std::string, FindingIndex> by_id;  ///< It also has the ids that findings have elsewhere.
  Plan plan;
  std::size_t hidden = 0;      ///< How many findings the reports themselves hide, such as suppressed ones.
  std::size_t duplicates = 0;  ///< How many findings were dropped because they repeat another.

  std::optional<FindingIndex> find(const std::string& id) const {
    const auto found = by_id.find(id);
    return found == by_id.end() ? std::nullopt : std::optional(found->second);
  }
  std::size_t phase_of(FindingIndex finding) const { return plan.slots[finding].phase; }
};

}  // namespace fixwright
