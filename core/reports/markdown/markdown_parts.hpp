#pragma once

#include "core/reports/markdown/markdown_labels.hpp"

namespace fixwright::markdown {

/// The text of one finding, as a single block.
struct FindingText {
  MarkdownBlock block;
  WrittenLocation place;
  std::string description;
  std::optional<Severity> group_severity;
};

/// Returns the findings in blocks that start with a finding at `place`. Usually that is the only one, but a nested item
/// or a paragraph starts another if it gives another place in one of these ways:
///
///     File: `b.c:9`                   with a label
///     [High] `b.c:9` leaks            after a severity, or after words such as "Issue 2:"
///     `b.c:9`: It leaks               at its start, below a line that names no line itself and so only groups findings
std::vector<FindingText> findings_in(Blocks blocks, const WrittenLocation& place);

}  // namespace fixwright::markdown
