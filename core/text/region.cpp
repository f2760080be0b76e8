#include "core/text/region.hpp"

#include <algorithm>

#include "core/base/error.hpp"
#include "core/base/unicode.hpp"

namespace fixwright {
namespace {

std::uint32_t line_or_column(Node node) {
  if (!node) return 0;
  const auto value = node.integer();
  if (!value || *value > INT32_MAX) fail("{} is not a line or column number", shortened(node.json(), 40));
  return static_cast<std::uint32_t>(std::max<std::int64_t>(*value, 0));
}

Position position(std::uint32_t line, std::uint32_t column) {
  return {line - 1U, std::max(column, 1U) - 1U};
}

}  // namespace

std::int64_t required_offset(Node node, std::string_view name) {
  constexpr std::int64_t largest = std::int64_t{1} << 48U;
  const auto value = node.integer();
  if (!value || *value < 0 || *value > largest) fail("its {} is missing or is not an offset", name);
  return *value;
}

Region Region::of_lines(Counting counting, Node line, Node column, Node end_line, Node end_column) {
  Region region{Kind::lines,
                counting,
                line_or_column(line),
                line_or_column(column),
                line_or_column(end_line),
                line_or_column(end_column)};
  return region.line == 0 ? Region() : region;
}

Region Region::of_offsets(Counting counting, std::int64_t begin, std::int64_t end) {
  return {.kind = Kind::offsets, .counting = counting, .begin = begin, .end = end};
}

std::optional<Range> Region::exactly(const LineIndex& lines) const {
  std::optional<std::size_t> from;
  std::optional<std::size_t> to;
  if (kind == Kind::offsets) {
    from = begin < 0 ? 0 : lines.offset(static_cast<std::size_t>(begin));
    to = end < 0 ? 0 : lines.offset(static_cast<std::size_t>(end));
  } else if (kind == Kind::lines) {
    const auto last = end_line == 0 ? line : end_line;
    // As in `nearest`, the column UINT32_MAX means the end of the line.
    const bool from_end = column == UINT32_MAX && line <= lines.line_count();
    from = from_end ? lines.line(line - 1).end : lines.offset(position(line, column));
    if (end_column != 0) {
      to = lines.offset(position(last, end_column));
    } else if (last <= lines.line_count()) {
      to = lines.line(last - 1).end;
    }
  }
  if (!from || !to || *from > *to) return std::nullopt;
  return Range{*from, *to};
}

Range Region::nearest(const LineIndex& lines) const {
  if (const auto exact = exactly(lines)) return *exact;
  if (kind == Kind::offsets) {
    const auto from = std::min(static_cast<std::size_t>(std::max<std::int64_t>(begin, 0)), lines.text().size());
    return {from, from};
  }
  if (kind == Kind::none) return lines.line(0);
  const auto from = lines.nearest_offset(position(line, column));
  const auto to = lines.nearest_offset(position(std::max(line, end_line), end_column == 0 ? UINT32_MAX : end_column));
  return {from, std::max(from, to)};
}

}  // namespace fixwright
