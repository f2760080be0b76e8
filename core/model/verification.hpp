#pragma once

#include <string>
#include <vector>

#include "core/model/vocabulary.hpp"

namespace fixwright {

/// One reason why a change should not be accepted.
struct Problem {
  Code code = Code::new_findings;
  std::string message;
  std::string file;      ///< Empty if the problem is in no one file.
  std::size_t line = 0;  ///< From 1, or 0 if it is not known.
  std::string rule;
  bool has_safe_fix = false;

  bool operator==(const Problem&) const = default;
};

/// A finding that a change has removed. `line` is where it was.
struct FixedFinding {
  std::string tool;
  std::string rule;
  std::string title;
  std::string file;
  std::size_t line = 0;
};

/// What a change brings and what it fixes.
struct VerifyResult {
  std::vector<Problem> problems;
  std::vector<FixedFinding> fixed;
  std::size_t changed_files = 0;
  bool has_base = true;  ///< It is false before the first commit.
};

}  // namespace fixwright
