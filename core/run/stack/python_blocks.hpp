#pragma once

#include <map>

#include "core/text/change.hpp"

namespace fixwright {

/// Keeps ruff's deletions from emptying a block of one Python text, which would be a syntax error.
///
/// ruff's own fixer applies at most one deletion to each block in a pass, but its reports do not say so. If a function
/// holds only two unused imports, each fix is sound alone, and the two together leave the function with no body.
class PythonBlocks {
public:
  /// Whether `change`, together with the recorded deletions, would leave a block without a statement.
  bool is_emptied_by(const Change& change) const;
  /// All changes must be of the same text.
  void record_deletions(const Change& change);

private:
  std::map<std::size_t, std::size_t> deleted_;  ///< Maps the end of each deleted range to its beginning.
};

}  // namespace fixwright
