#pragma once

#include <optional>
#include <span>
#include <string>

#include "core/base/regex_search.hpp"
#include "core/model/vocabulary.hpp"
#include "core/reports/markdown/markdown_blocks.hpp"
#include "core/reports/reviews/written_location.hpp"
#include "core/system/file_index.hpp"

// Finds the locations and severities that a review's prose mentions.
namespace fixwright::markdown {

using Blocks = std::span<const MarkdownBlock>;
using Location = std::optional<WrittenLocation>;

std::string first_line(const MarkdownBlock& block);
bool is_place_label(const std::string& line);
/// Whether `inner` is in the same file as `outer` and, if both have lines, starts within those of `outer`.
bool covers(const WrittenLocation& outer, const WrittenLocation& inner);

/// Respells each place in words, such as "lines 3 to 5 of a.c", as `a.c:3-5`.
std::string with_compact_places(std::string line);

/// Returns the first file of the repository that the line has in backticks, after a label, or at its start.
Location file_in_line(const std::string& line, FileIndex& files);
/// Returns the file from a label such as `File: a.c`.
Location labelled_file(Blocks blocks, FileIndex& files);
/// Returns the first location in the line, and stores its spelling in `written`. A location outside backticks counts
/// only if `allow_unquoted` is set.
Location place_in(const std::string& line, bool allow_unquoted, std::string* written = nullptr);
/// Returns the location from a label: `Location: a.c:3`, or `File: a.c` with `Line: 3`.
Location labelled_place(Blocks blocks);
/// Returns the first location in backticks.
Location mentioned_place(Blocks blocks);
/// Returns a list item's location: from a label, or else from its first line, or else from any backticks.
Location item_place(const MarkdownBlock& item);

/// Returns the first severity that `expression` finds, and removes it from the line. The expression's first group is
/// the text to remove, and its second group is the severity's name.
std::optional<Severity> take_severity(std::string& line, const RE2& expression);
/// Removes and returns a severity that is in brackets, or that starts the title before a colon or a dash. "High memory
/// use" has none.
std::optional<Severity> take_severity_tag(std::string& title);
/// Returns the severity that starts the line as a label, as in "High: ..." or "High severity". Words such as "Note:"
/// and "Error:" also start ordinary sentences, so they do not count.
std::optional<Severity> opening_severity(const std::string& line);
/// Returns a severity that is set off anywhere in a title, as in "Leak (security, high)" or "Leak - High".
std::optional<Severity> severity_in_title(const std::string& title);
/// Returns the severity after a label such as `Severity:`, which may be on the line above.
std::optional<Severity> labelled_severity(Blocks blocks);

}  // namespace fixwright::markdown
