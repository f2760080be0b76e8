#pragma once

#include <string>
#include <vector>

#include "core/output/finding_list.hpp"

namespace fixwright {

/// The pending findings of one rule.
struct RuleCount {
  std::string rule;                ///< Empty for findings that have none.
  const Finding* worst = nullptr;  ///< The most severe finding.
  std::size_t open = 0;
  std::size_t safe = 0;  ///< How many of the open findings have safe edits.
  std::size_t stale = 0;
  std::size_t files = 0;
};

/// Returns a count for each rule, starting with the rule that has the most open findings.
std::vector<RuleCount> count_by_rule(const FindingList& list);

std::string to_json(const std::vector<RuleCount>& counts);

}  // namespace fixwright
