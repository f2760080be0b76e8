#pragma once

#include <boost/unordered/unordered_flat_map.hpp>

#include <optional>
#include <string>
#include <vector>

#include "core/model/finding.hpp"
#include "core/model/plan.hpp"
#include "core/reports/report.hpp"

namespace fixwright {

/// The findings of one or more reports, with their plan. A loaded catalog never changes, so threads may share it.
struct Catalog {
  std::vector<ReportInfo> reports;
  Findings findings;
  /// The key is an id's `Digest`, which takes far less memory than the id. It also has the ids that findings have
  /// elsewhere.
  boost::unordered_flat_map<std::uint64_t, FindingIndex> by_id;
  Plan plan;
  std::size_t hidden = 0;      ///< How many findings the reports themselves hide, such as suppressed ones.
  std::size_t duplicates = 0;  ///< How many findings were dropped because they repeat another.

  std::optional<FindingIndex> find(std::string_view id) const {
    const auto found = by_id.find(Digest().add(id).value());
    return found == by_id.end() ? std::nullopt : std::optional(found->second);
  }
  /// Lets `find` return the finding for this id. Returns false, and changes nothing, if the id is taken.
  bool add_id(std::string_view id, FindingIndex finding) {
    return by_id.try_emplace(Digest().add(id).value(), finding).second;
  }
  std::size_t phase_of(FindingIndex finding) const { return plan.slots[finding].phase; }
};

}  // namespace fixwright
