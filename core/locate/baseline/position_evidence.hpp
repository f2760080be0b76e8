#pragma once

#include <vector>

#include "core/locate/edit_binding.hpp"
#include "core/reports/report.hpp"

namespace fixwright {

/// How badly a file's text disagrees with the positions and snippets in a report.
struct MismatchScore {
  /// Counts positions that the text lacks, and snippets that are not at their position. One is enough to rule it out.
  std::size_t contradictions = 0;
  /// Counts ranges that split a word, begin or end on a blank, or lack every name that their message quotes. An
  /// up-to-date report has some of these too, so they only show which of two texts fits better.
  std::size_t soft_mismatches = 0;

  std::size_t total() const { return contradictions + soft_mismatches; }
};

/// The places and edits that a report has in one file. It keeps pointers into the report.
class PositionEvidence {
public:
  void add(const ReportedFinding& finding, const ReportedPlace& place) { places_.emplace_back(&finding, &place); }
  void add(const ReportedEdit& edit) { edits_.push_back(&edit); }

  bool has_edits() const { return !edits_.empty(); }
  MismatchScore mismatch_with(IndexedText& text) const;
  MismatchScore mismatch_with(const Text& text) const;

private:
  std::vector<std::pair<const ReportedFinding*, const ReportedPlace*>> places_;
  std::vector<const ReportedEdit*> edits_;
};

/// Returns the evidence for each of `Report::files`. `first_spelling` maps each of them to the first entry that names
/// the same file, and that entry gets all of the file's evidence.
std::vector<PositionEvidence> position_evidence_of(const Report& report,
                                                   const std::vector<std::size_t>& first_spelling);

}  // namespace fixwright
