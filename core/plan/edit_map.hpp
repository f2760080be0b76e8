#pragma once

#include <map>
#include <unordered_map>

#include "core/model/finding.hpp"
#include "core/model/plan.hpp"

namespace fixwright {

/// Whether the finding has options, and each consists only of known edits to existing files.
bool has_only_edits(const Finding& finding);

/// An index of the edits of findings by range, for finding conflicts quickly. The findings must outlive it.
class EditMap {
public:
  void add(const Finding& finding, FindingIndex index);
  /// Returns the added findings that have an edit in conflict with one of `finding`'s, in rising order. Of several with
  /// edits on the same range, only the one added last is returned.
  FindingIndexes clashing_with(const Finding& finding) const;

private:
  struct Edit {
    const Replacement* part;
    FindingIndex finding;
  };
  /// Edits are bucketed by their length rounded up to a power of two, which bounds how far back a search must look.
  using Edits = std::map<std::size_t, std::map<Range, std::vector<Edit>>>;

  std::unordered_map<std::string_view, std::map<std::string_view, Edits>> files_;  ///< By path, then baseline id.
};

}  // namespace fixwright
