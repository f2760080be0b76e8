#pragma once

#include <cstdint>
#include <optional>

#include "core/data/node.hpp"
#include "core/text/line_index.hpp"

namespace fixwright {

/// A stretch of a file as a report names it. It means nothing until the text that the report saw is known.
struct Region {
  enum class Kind : std::uint8_t { none, lines, offsets };
  Kind kind = Kind::none;
  Counting counting;
  /// From 1, with the end exclusive. 0 is absent: the same line, its start, its end.
  std::uint32_t line = 0;
  std::uint32_t column = 0;
  std::uint32_t end_line = 0;
  std::uint32_t end_column = 0;
  /// From 0. A begin of -1 takes in the BOM.
  std::int64_t begin = 0;
  std::int64_t end = 0;

  /// No region if there is no line. Throws for a value that is no position.
  static Region of_lines(Counting counting, Node line, Node column, Node end_line, Node end_column);
  static Region of_offsets(Counting counting, std::int64_t begin, std::int64_t end);

  /// For edits: empty unless `lines`, which counts as this region does, has exactly this stretch.
  std::optional<Range> exactly(const LineIndex& lines) const;
  /// For showing: the nearest stretch that exists.
  Range nearest(const LineIndex& lines) const;
};

/// Throws if it is missing or negative.
std::int64_t required_offset(Node node, std::string_view name);

}  // namespace fixwright
