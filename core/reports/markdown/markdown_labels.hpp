#pragma once

#include <optional>
#include <span>
#include <string>

#include "core/model/vocabulary.hpp"
#include "core/reports/markdown/markdown_blocks.hpp"
#include "core/reports/reviews/written_location.hpp"

namespace re2 {
class RE2;
}  // namespace re2

// The places and the severities that a review's prose names.
namespace fixwright::markdown {

using Blocks = std::span<const MarkdownBlock>;
using Location = std::optional<WrittenLocation>;

bool has(std::string_view text, const re2::RE2& expression);
std::string first_line(const MarkdownBlock& block);

/// The first place that the line names, and how it is written. Outside backticks only if `plain`.
Location place_in(const std::string& line, bool plain, std::string* written = nullptr);
/// From `Location: a.c:3`, or from `File: a.c` with `Line: 3`.
Location labelled_place(Blocks blocks);
Location mentioned_place(Blocks blocks);
Location item_place(const MarkdownBlock& item);

/// The first word that `expression` takes and that is a severity. It is cut out of the line, with its marks.
std::optional<Severity> take_severity(std::string& line, const re2::RE2& expression);
/// In brackets, or before a colon or a dash: "High memory use" has none.
std::optional<Severity> take_tag(std::string& title);
std::optional<Severity> labelled_severity(Blocks blocks);

}  // namespace fixwright::markdown
