#pragma once

#include "core/reports/markdown/markdown_labels.hpp"
#include "core/reports/report_builder.hpp"

// A review's `diff` and `suggestion` blocks.
namespace fixwright::markdown {

bool is_fix(const MarkdownBlock::Fence& fence);
bool has_fix(const MarkdownBlock& block);

/// Makes options of the blocks of a finding whose place is `own`.
void read_fixes(Blocks blocks, const WrittenLocation& own, ReportedFinding& finding, ReportBuilder& builder);

/// A diff that names its file needs no finding around it. False for any other block.
bool read_lone_diff(const MarkdownBlock::Fence& fence, ReportBuilder& builder);

}  // namespace fixwright::markdown
