#pragma once

#include <array>
#include <optional>
#include <string>

#include "core/config/setting.hpp"
#include "core/model/vocabulary.hpp"

namespace fixwright {

/// What an unattended run may fix.
struct Policy {
  /// The option to take at each severity; none means skip.
  std::array<std::optional<char>, 5> letters{'B', 'A'};
  std::size_t max_files_per_fix = 5;
  std::size_t max_total_fixes = 10;
  bool require_tests = true;
  std::optional<CommitStrategy> commit_strategy;

  std::optional<char> letter_for(Severity severity) const { return letters.at(static_cast<std::size_t>(severity)); }
};

/// Missing keys keep their value in `policy`. The `fix_policy` wrapper is optional.
Policy read_policy(const Setting& setting, Policy policy = {});

}  // namespace fixwright
