#pragma once

#include <map>
#include <span>
#include <string>
#include <vector>

#include "core/model/refusal.hpp"
#include "core/reports/report.hpp"
#include "core/text/line_index.hpp"
#include "core/text/text_search.hpp"

// These functions bind a report's edits to one text: they turn its positions and quoted text into byte ranges.
namespace fixwright {

/// A text with its line indexes, each built when first needed.
class IndexedText {
public:
  explicit IndexedText(Text text) : text_(std::move(text)), search_(text_.view()) {}

  const Text& text() const { return text_; }
  const LineIndex& lines(Counting counting = {});
  /// Whether the text's line ending is CRLF.
  bool crlf();
  /// Returns the first offset from `from` on at which `part` starts, or npos.
  std::size_t find(std::string_view part, std::size_t from) { return search_.find(part, from); }
  /// Whether `quotation` occurs more than once in the text, ignoring white space.
  bool repeats(std::string_view quotation);

private:
  Text text_;
  TextSearch search_;
  std::map<Counting, LineIndex> indexes_;
  std::optional<bool> crlf_;
  Text without_white_space_;
  std::optional<TextSearch> search_without_white_space_;
};

/// Returns the refusal for positions that may refer to another version of the file. It suggests a rescan or a base.
Refusal unknown_baseline(std::string cause);

/// Whether a report's snippet confirms or contradicts that a text is the one that the report saw.
enum class SnippetMatch : std::uint8_t { none, confirms, contradicts };

/// Compares `snippet` with the text at `region`, ignoring white space.
SnippetMatch compare_snippet(IndexedText& text, const Region& region, std::string_view snippet);

/// Returns the replacements that `edit` makes in `text`, or why it does not fit. Sets `ambiguous` if the edit fits in
/// several places. `path` is only for messages.
Result<Replacements> bind_edit(IndexedText& text, const ReportedEdit& edit, const std::string& path, bool& ambiguous);

/// Detects a quoted edit that only adds text around its `old`, and that has been applied already. Such an edit would
/// still fit, and be applied twice. Returns the replacement that removes the addition again.
std::optional<Replacement> already_added(IndexedText& text, const ReportedEdit& edit);

/// Returns the range of a finding's place. A reviewer's line may be wrong, so if the snippet is not at that position
/// and occurs once elsewhere, the snippet decides.
Range locate_place(IndexedText& text, const ReportedPlace& place);

}  // namespace fixwright
