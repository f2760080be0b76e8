#pragma once

#include <cstdint>
#include <optional>

#include "core/data/node.hpp"
#include "core/text/line_index.hpp"

namespace fixwright {

/// A range of a file, in the units that the report uses. It can be converted to bytes only once we have the text that
/// the tool saw.
struct Region {
  enum class Kind : std::uint8_t { none, lines, offsets };
  Kind kind = Kind::none;
  Counting counting;
  /// Lines and columns start at 1, and `end_column` is exclusive. 0 means absent: `column` then defaults to the start
  /// of the line, `end_line` to `line`, and `end_column` to the end of the line.
  std::uint32_t line = 0;
  std::uint32_t column = 0;
  std::uint32_t end_line = 0;
  std::uint32_t end_column = 0;
  /// Offsets start at 0. A `begin` of -1 includes the byte order mark.
  std::int64_t begin = 0;
  std::int64_t end = 0;

  /// Returns a region of kind `none` if `line` is missing. Throws if a value is not a valid line or column number.
  static Region of_lines(Counting counting, Node line, Node column, Node end_line, Node end_column);
  static Region of_offsets(Counting counting, std::int64_t begin, std::int64_t end);

  /// Returns the byte range, or nothing if the text has no such range. Edits use this. `lines` must have been built
  /// with this region's `counting`.
  std::optional<Range> exactly(const LineIndex& lines) const;
  /// Returns the closest byte range that exists in the text, which is good enough for displaying a finding.
  Range nearest(const LineIndex& lines) const;
};

/// Returns the offset in `node`. Throws, mentioning `name`, if it is missing, negative or absurdly large.
std::int64_t required_offset(Node node, std::string_view name);

}  // namespace fixwright
