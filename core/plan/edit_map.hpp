#pragma once

#include <map>
#include <unordered_map>

#include "core/model/finding.hpp"
#include "core/model/plan.hpp"

namespace fixwright {

/// Whether all that the finding could do is known, as edits of existing files.
bool has_only_edits(const Finding& finding);

/// Where the edits of some findings are. It points into them.
class EditMap {
public:
  void add(const Finding& finding, FindingIndex index);
  /// In rising order, those whose edits cannot be made together with one of `finding`'s. Of many on one range, the
  /// last.
  FindingIndexes clashing_with(const Finding& finding) const;

private:
  struct Edit {
    const Replacement* part;
    FindingIndex finding;
  };
  /// By the power of two that bounds their length, so that a search knows how far back one can begin.
  using Edits = std::map<std::size_t, std::map<Range, std::vector<Edit>>>;

  std::unordered_map<std::string_view, std::map<std::string_view, Edits>> files_;  ///< By path and baseline.
};

}  // namespace fixwright
