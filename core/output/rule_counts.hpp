#pragma once

#include <string>
#include <vector>

#include "core/output/finding_list.hpp"

namespace fixwright {

/// The pending findings of one rule.
struct RuleCount {
  std::string rule;  ///< Empty for findings that have none.
  const Finding* worst = nullptr;
  std::size_t open = 0;
  std::size_t safe = 0;  ///< Of the open ones, those with edits that are safe.
  std::size_t stale = 0;
  std::size_t files = 0;
};

/// The most open first.
std::vector<RuleCount> count_by_rule(const FindingList& list);

std::string to_json(const std::vector<RuleCount>& counts);

}  // namespace fixwright
