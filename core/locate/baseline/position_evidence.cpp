#include "core/locate/baseline/position_evidence.hpp"

#include <algorithm>
#include <array>

#include "core/base/characters.hpp"

namespace fixwright {
namespace {

bool splits_word(std::string_view text, Range range) {
  const auto is_inside = [&](std::size_t at) {
    return at > 0 && at < text.size() && is_word_byte(text[at - 1]) && is_word_byte(text[at]);
  };
  return is_inside(range.begin) || is_inside(range.end);
}

bool is_about_layout(std::string_view title) {
  const auto words = lower(title);
  return std::ranges::any_of(std::array{"space", "blank", "indent", "tab", "newline"},
                             [&](const char* word) { return contains(words, word); });
}

/// Whether the title quotes names, and `covered` has none of them. For `os.path`, `path` is enough, because a tool's
/// range may cover either.
bool lacks_quoted_names(std::string_view covered, std::string_view title) {
  bool quotes_any = false;
  for (auto open = title.find_first_of("`'\""); open != std::string_view::npos;
       open = title.find_first_of("`'\"", open + 1)) {
    const bool is_apostrophe = open > 0 && is_word_byte(title[open - 1]);
    if (is_apostrophe) continue;
    const auto close = title.find(title[open], open + 1);
    if (close == std::string_view::npos) continue;
    const auto name = title.substr(open + 1, close - open - 1);
    open = close;
    if (name.empty()) continue;
    const auto unqualified = name.substr(name.find_last_of(".:", name.size() - 2) + 1);
    if (contains(covered, name) || contains(covered, unqualified)) return false;
    quotes_any = true;
  }
  return quotes_any;
}

/// Some tools end a range past its line, so only its start must exist.
bool has_start(const Region& region, const LineIndex& lines) {
  if (region.kind == Region::Kind::offsets)
    return region.begin < 0 || lines.offset(static_cast<std::size_t>(region.begin));
  return lines.offset(Position{region.line - 1U, std::max(region.column, 1U) - 1U}).has_value();
}

void score_place(const ReportedFinding& finding, const ReportedPlace& place, IndexedText& text,
                 MismatchScore& mismatch) {
  const auto& region = place.region;
  const auto& lines = text.lines(region.counting);
  const auto exact = region.exactly(lines);
  if ((!exact && !has_start(region, lines)) ||
      compare_snippet(text, region, place.snippet) == SnippetMatch::contradicts) {
    ++mismatch.contradictions;
    return;
  }
  const auto bytes = text.text().view();
  const auto range = exact ? *exact : region.nearest(lines);
  const auto covered = text.text().view(range.empty() ? lines.line(lines.position(range.begin).line) : range);
  const bool has_end = !range.empty() && (region.kind == Region::Kind::offsets || region.end_column > 0);
  const bool has_blank_edge =
      has_end && (is_white_space(covered.front()) || is_white_space(covered.back())) && !is_about_layout(finding.title);
  if (splits_word(bytes, range)) ++mismatch.soft_mismatches;
  if (!exact || has_blank_edge) ++mismatch.soft_mismatches;
  if (lacks_quoted_names(covered, finding.title)) ++mismatch.soft_mismatches;
}

void score_edit(const ReportedEdit& edit, IndexedText& text, MismatchScore& mismatch) {
  const auto& lines = text.lines(edit.region.counting);
  if (edit.kind == ReportedEdit::Kind::positional) {
    const auto range = edit.region.exactly(lines);
    if (!range || compare_snippet(text, edit.region, edit.old) == SnippetMatch::contradicts) ++mismatch.contradictions;
    if (range && splits_word(text.text().view(), *range)) ++mismatch.soft_mismatches;
    return;
  }
  const auto first_line = trim(std::string_view(edit.old).substr(0, edit.old.find('\n')));
  const bool is_on_its_line = edit.region.line <= lines.line_count() &&
                              contains(text.text().view(lines.line(edit.region.line - 1)), first_line);
  if (!is_on_its_line) ++mismatch.soft_mismatches;
}

}  // namespace

MismatchScore PositionEvidence::mismatch_with(IndexedText& text) const {
  MismatchScore mismatch;
  for (const auto& [finding, place] : places_) score_place(*finding, *place, text, mismatch);
  for (const auto* edit : edits_) score_edit(*edit, text, mismatch);
  return mismatch;
}

MismatchScore PositionEvidence::mismatch_with(const Text& text) const {
  IndexedText indexed(text);
  return mismatch_with(indexed);
}

std::vector<PositionEvidence> position_evidence_of(const Report& report,
                                                   const std::vector<std::size_t>& first_spelling) {
  std::vector<PositionEvidence> evidence_by_file(first_spelling.size());
  for (const auto& finding : report.findings) {
    for (const auto& place : finding.places) {
      // A reviewer's lines are approximate, so they neither prove nor disprove.
      if (!finding.review && place.region.kind != Region::Kind::none)
        evidence_by_file[first_spelling[place.file]].add(finding, place);
    }
    for (const auto& option : finding.options) {
      for (const auto& edit : option.edits) {
        if (option.unsupported_reason.empty() && edit.region.kind != Region::Kind::none)
          evidence_by_file[first_spelling[edit.file]].add(edit);
      }
    }
  }
  return evidence_by_file;
}

}  // namespace fixwright
