#pragma once

#include <map>

#include "core/text/change.hpp"

namespace fixwright {

/// What has been deleted from one Python text. ruff applies at most one deletion to each block in a pass, lest the
/// block end up empty, and its reports do not say so.
class PythonBlocks {
public:
  /// Whether `change`, after those taken, would leave a block without a statement.
  bool is_emptied_by(const Change& change) const;
  /// All changes are of the same text.
  void take(const Change& change);

private:
  std::map<std::size_t, std::size_t> deleted_;  ///< Each range's begin by its end.
};

}  // namespace fixwright
