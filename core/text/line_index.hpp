#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "core/text/text.hpp"

namespace fixwright {

/// What a column or an offset counts.
enum class Unit : std::uint8_t {
  byte,
  code_point,
  utf16,
  cell,  ///< A terminal's cell. Tab stops are 8 cells apart, and a wide character takes two.
};

/// What ends a line.
enum class LineBreaks : std::uint8_t {
  lf,          ///< LF or CRLF.
  lf_cr,       ///< Also a lone CR.
  javascript,  ///< Also U+2028 and U+2029.
};

/// How a tool or an editor counts positions.
struct Counting {
  Unit unit = Unit::code_point;
  LineBreaks breaks = LineBreaks::lf;
  bool counts_bom = false;

  auto operator<=>(const Counting&) const = default;
};

/// A line and a column, both from 0, in the units of some `Counting`.
struct Position {
  std::size_t line = 0;
  std::size_t column = 0;

  auto operator<=>(const Position&) const = default;
};

/// Converts between byte offsets and positions, in logarithmic time even on one very long line.
class LineIndex {
public:
  LineIndex(Text text, Counting counting);

  const Text& text() const { return text_; }
  /// A line end at the end of the text starts one more, empty line.
  std::size_t line_count() const { return starts_.size(); }
  /// Returns the range of a line without its line end. Lines count from 0.
  Range line(std::size_t number) const;
  Range line_with_end(std::size_t number) const;

  /// Returns the byte offset of `position`, or nothing if the position does not exist or is inside a character. A
  /// column may point just past its line end.
  std::optional<std::size_t> offset(Position position) const;
  /// Returns the byte offset that is `units` from the start of the text, or nothing in the same cases.
  std::optional<std::size_t> offset(std::size_t units) const;
  /// Returns the byte offset of `position`. For an invalid position, returns the end of its line or of the text.
  std::size_t nearest_offset(Position position) const;

  Position position(std::size_t offset) const;

private:
  /// A character whose bytes and units differ in number.
  struct WideCharacter {
    Range bytes;
    std::size_t units_after;
  };
  std::size_t units_before(std::size_t offset) const;
  std::optional<std::size_t> offset_of_unit(std::size_t units) const;

  Text text_;
  Unit unit_;
  std::vector<std::size_t> starts_;
  std::vector<WideCharacter> wide_;
};

}  // namespace fixwright
