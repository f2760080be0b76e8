#pragma once

#include "core/reports/markdown/markdown_labels.hpp"

namespace fixwright::markdown {

/// Whether the words above a fix suggest that it is meant for another place, or that it does not simply replace
/// `place`. Only a person can decide that.
bool is_in_doubt(const MarkdownBlock& block, const MarkdownBlock::Fence& fix, const WrittenLocation& place,
                 FileIndex& files);

}  // namespace fixwright::markdown
