#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "core/text/text.hpp"

namespace fixwright {

enum class Unit : std::uint8_t {
  byte,
  code_point,
  utf16,
  cell,  ///< Of a screen: tab stops of 8, and wide characters take two.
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

/// From 0, in some `Counting`.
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
  /// A final line end opens one more, empty line.
  std::size_t line_count() const { return starts_.size(); }
  /// Without its line end.
  Range line(std::size_t number) const;
  Range line_with_end(std::size_t number) const;

  /// Empty if there is no such place, or it lies inside a character. A column may reach just past its line's end.
  std::optional<std::size_t> offset(Position position) const;
  /// The same for a count of units from the start of the text.
  std::optional<std::size_t> offset(std::size_t units) const;
  /// The nearest place that exists.
  std::size_t nearest_offset(Position position) const;

  Position position(std::size_t offset) const;

private:
  /// A character whose bytes and units differ in number.
  struct Wide {
    Range bytes;
    std::size_t units_after;
  };
  std::size_t units_before(std::size_t offset) const;
  std::optional<std::size_t> offset_of_unit(std::size_t units) const;

  Text text_;
  Unit unit_;
  std::vector<std::size_t> starts_;
  std::vector<Wide> wide_;
};

}  // namespace fixwright
