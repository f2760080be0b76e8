#pragma once

#include "core/reports/markdown/markdown_labels.hpp"
#include "core/reports/report_builder.hpp"

// Reads the fixes in a review's `diff` and `suggestion` fences.
namespace fixwright::markdown {

bool is_diff(const MarkdownBlock::Fence& fence);
bool is_fix(const MarkdownBlock::Fence& fence);
bool has_fix(const MarkdownBlock& block);

/// Adds the fixes in `block` to the finding at `place`. A fix that may be meant for another place is manual.
void read_fixes(const MarkdownBlock& block, WrittenLocation place, ReportedFinding& finding, ReportBuilder& builder);

/// Adds a diff that belongs to no finding as a finding of its own. Returns false unless the fence is a closed diff that
/// names its file.
bool read_standalone_diff(const MarkdownBlock::Fence& fence, ReportBuilder& builder);

}  // namespace fixwright::markdown
