#pragma once

#include <map>
#include <span>
#include <string>
#include <vector>

#include "core/model/refusal.hpp"
#include "core/reports/report.hpp"
#include "core/text/line_index.hpp"

// Turns a report's positions and quotations into byte ranges of one text.
namespace fixwright {

/// A text with its line indexes, each built when first needed.
class IndexedText {
public:
  explicit IndexedText(Text text) : text_(std::move(text)) {}

  const Text& text() const { return text_; }
  const LineIndex& lines(Counting counting = {});
  bool crlf();

private:
  Text text_;
  std::map<Counting, LineIndex> indexes_;
  std::optional<bool> crlf_;
};

/// For positions that may be meant for another text.
Refusal unknown_baseline(std::string cause);

/// What a snippet says about whether a text is the one that the report saw.
enum class SnippetMatch : std::uint8_t { none, confirms, contradicts };

SnippetMatch compare_snippet(IndexedText& text, const Region& region, std::string_view snippet);

/// The replacements that `edit` stands for, or why it does not fit. `ambiguous` is set if it fits in several places.
Result<Replacements> bind_edit(IndexedText& text, const ReportedEdit& edit, const std::string& path, bool& ambiguous);

/// If a quoted edit only adds to its `old`, and the addition is there already: the replacement that takes it out.
std::optional<Replacement> already_added(IndexedText& text, const ReportedEdit& edit);

/// Where a finding is. A reviewer's line may be off, so a snippet that occurs once counts for more.
Range locate_place(IndexedText& text, const ReportedPlace& place);

}  // namespace fixwright
