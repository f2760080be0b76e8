#pragma once

#include <span>
#include <string>
#include <vector>

#include "core/model/finding.hpp"
#include "core/text/patch.hpp"

namespace fixwright {

/// What tells a finding from the others of its scan.
struct FindingAnchor {
  std::string tool;
  std::string rule;
  std::string title;
  std::string path;
  FileText text;  ///< The one that `range` is in; empty if the finding has no spot in a known text.
  Range range;
  std::string id;  ///< Only one that the report itself gave, or that stands for a finding with no file.
  Severity severity = Severity::medium;

  static FindingAnchor of(const Finding& finding);
  /// Equal for marks that say the same, wherever in their file they stand.
  std::string words() const;
};
using FindingAnchors = std::vector<FindingAnchor>;

FindingAnchors anchors_of(std::span<const Finding> findings);

struct Matches {
  struct Pair {
    std::size_t old;
    std::size_t now;
    bool operator==(const Pair&) const = default;
  };

  std::vector<Pair> kept;
  std::vector<std::size_t> gone;   ///< Of the old marks.
  std::vector<std::size_t> fresh;  ///< Of the new ones.
};

/// Which findings of two scans are the same: those of one tool, rule, file and title, less its line numbers, that
/// stand at one spot. Spots are followed through `recorded` where it has the change, and else through a diff.
/// Doubt means no pair. A mark has one partner among the marks of each text.
Matches match(std::span<const FindingAnchor> old, std::span<const FindingAnchor> now, const Patch& recorded = {});

}  // namespace fixwright
