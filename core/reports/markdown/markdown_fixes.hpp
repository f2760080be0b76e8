#pragma once

#include "core/reports/markdown/markdown_labels.hpp"
#include "core/reports/report_builder.hpp"

// Reads the fixes in a review's `diff` and `suggestion` fences.
namespace fixwright::markdown {

bool is_fix(const MarkdownBlock::Fence& fence);
bool has_fix(const MarkdownBlock& block);

/// Adds the fixes in `blocks` to the finding as options. `finding_place` is the finding's location.
void read_fixes(Blocks blocks, const WrittenLocation& finding_place, ReportedFinding& finding, ReportBuilder& builder);

/// Adds a diff that belongs to no finding as a finding of its own. Returns false unless the fence is a closed diff that
/// names its file.
bool read_standalone_diff(const MarkdownBlock::Fence& fence, ReportBuilder& builder);

}  // namespace fixwright::markdown
