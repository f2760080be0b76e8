#pragma once

#include <string_view>

#include "core/reports/logs/line_patterns.hpp"
#include "core/system/file_index.hpp"

// The general rule for text: a file of the repository, next to a line number, is a place.
namespace fixwright {

/// A line that names a file of the repository, or a row below such a line. `line` is 0 if there is no line number, and
/// `message` is empty if the message may be on another line.
struct NamedPlace : PrintedLine {
  bool is_set_apart = false;  ///< Punctuation separates the place from the other words, as it does not in a sentence.
  std::size_t gap = 0;        ///< The size of the words between the file and the line number.

  bool is_labelled() const { return !level.empty() || rule_leads; }
};

/// Returns the place in the line whose number is nearest to its file, or else the first file. The result's `file` is
/// empty if there is neither.
NamedPlace find_named_place(std::string_view line, FileIndex& files);

/// Parses a row that starts with a line number, and whose file is in the `heading` above it. The result's `line` is 0
/// if the line is no such row.
NamedPlace parse_row(std::string_view line, std::string_view heading);

/// Parses a message that has a line of its own, above or below its place.
NamedPlace parse_lone_message(std::string_view line);

}  // namespace fixwright
