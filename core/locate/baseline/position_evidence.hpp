#pragma once

#include <vector>

#include "core/locate/edit_binding.hpp"
#include "core/reports/report.hpp"

namespace fixwright {

/// How badly a text fits what a report says of its file.
struct MismatchScore {
  /// Positions that it lacks, and snippets that it does not have there. One rules the text out.
  std::size_t contradictions = 0;
  /// Ranges that cut a word, begin or end on a blank, or lack every name that their message quotes. Fresh reports have
  /// some too, so these only tell which of two texts fits better.
  std::size_t soft_mismatches = 0;

  std::size_t total() const { return contradictions + soft_mismatches; }
};

/// All that a report says about places in one file. It points into that report.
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

/// One for each of the report's files. Where `first_name` makes two names one file, the first has it all.
std::vector<PositionEvidence> position_evidence_of(const Report& report, const std::vector<std::size_t>& first_name);

}  // namespace fixwright
