#pragma once

#include <array>
#include <optional>
#include <string>

#include "core/config/setting.hpp"
#include "core/model/vocabulary.hpp"

namespace fixwright {

/// What an unattended run may fix.
struct Policy {
  /// The letter of the option to choose for each `Severity`. Findings of a severity with no letter are skipped.
  std::array<std::optional<char>, 5> letters{'B', 'A'};
  std::size_t max_files_per_fix = 5;
  std::size_t max_total_fixes = 10;
  bool require_tests = true;
  std::optional<CommitStrategy> commit_strategy;

  std::optional<char> letter_for(Severity severity) const { return letters.at(static_cast<std::size_t>(severity)); }
};

/// Returns `policy` with the keys that `setting` has applied to it. The keys may be wrapped in a `fix_policy` table.
Policy read_policy(const Setting& setting, Policy policy = {});

}  // namespace fixwright
