#pragma once

#include <map>
#include <span>
#include <string>
#include <vector>

#include "core/model/finding.hpp"
#include "core/text/patch.hpp"

namespace fixwright {

/// The parts of a finding that distinguish it from the other findings of its scan: what it says, and where.
struct FindingAnchor {
  std::string tool;
  std::string rule;
  std::string title;
  std::string path;
  FileText text;  ///< The text that `range` refers to. It is empty if the finding has no file or no line.
  Range range;
  std::string id;  ///< Set only if the report itself gave the id, or if the finding has no file.
  Severity severity = Severity::medium;
  bool has_safe_fix = false;  ///< It is set only for a scan of a scratch checkout.
  Strings fixes;  ///< For a scan of a scratch checkout, the `digest_of_edits` of each option that has edits.

  static FindingAnchor of(const Finding& finding);
  /// Returns the tool, rule, path and title as one key. Line numbers in the title are left out, since lines move.
  std::string words() const;
  /// Like `words`, but with only the title's `title_key`, and without a path that the tool chose arbitrarily.
  std::string essential_words() const;
  /// See `has_arbitrary_place`.
  bool is_placed_arbitrarily() const;
};
using FindingAnchors = std::vector<FindingAnchor>;

/// Returns a digest of a fix's edits, given by path, that is equal if the same bytes get the same replacements.
std::string digest_of_edits(const std::map<std::string, Change>& edits);

FindingAnchors anchors_of(const Findings& findings);

/// How the findings of two scans correspond. All numbers are indexes into the arguments of `match`, in rising order.
struct Matches {
  struct Pair {
    std::size_t before;
    std::size_t after;
    bool operator==(const Pair&) const = default;
  };

  std::vector<Pair> kept;
  std::vector<std::size_t> removed;  ///< The findings that only `before` has.
  std::vector<std::size_t> added;    ///< The findings that only `after` has.
};

/// Works out which findings of two scans are the same. Two findings pair if they have equal `essential_words` and
/// either the same id or the same place in the same function. If a linter reports each `bad` in the same words:
///
///     before            after
///     0: one(bad);      0: zero(bad);       kept    = {0, 1}
///        middle();      1: one(bad);        removed = 1
///     1: two(bad);         middle();        added   = 0
///                          two(good);
///
/// A range is followed through the change in `recorded` if there is one between the two texts, and otherwise through
/// a diff. A finding whose new place is uncertain stays unpaired. If a scan refers to several versions of a file, a
/// finding can have one partner in each version.
Matches match(std::span<const FindingAnchor> before, std::span<const FindingAnchor> after, const Patch& recorded = {});

}  // namespace fixwright
