#include "core/text/line_index.hpp"

#include <algorithm>
#include <clocale>
#include <cwchar>
#include <iterator>

#include "core/base/strings.hpp"
#include "core/base/unicode.hpp"

namespace fixwright {
namespace {

constexpr std::size_t tab_stop = 8;

std::size_t cells_of(char32_t value) {
  static auto* const utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", nullptr);
  auto* const previous_locale = uselocale(utf8);
  const int width = wcwidth(static_cast<wchar_t>(value));
  uselocale(previous_locale);
  return width < 0 ? 1 : static_cast<std::size_t>(width);
}

std::size_t units_of(CodePoint point, Unit unit, std::size_t column) {
  if (unit == Unit::byte) return point.bytes;
  if (unit == Unit::cell && point.value == '\t') return tab_stop - column % tab_stop;
  if (unit == Unit::cell && point.bytes > 1) return cells_of(point.value);
  return unit == Unit::utf16 && point.bytes == 4 ? 2 : 1;
}

}  // namespace

LineIndex::LineIndex(Text text, Counting counting) : text_(std::move(text)), unit_(counting.unit) {
  const auto bytes = text_.view();
  starts_.push_back(counting.counts_bom ? 0 : bytes.size() - without_bom(bytes).size());
  if (unit_ != Unit::cell && is_ascii(bytes) && !contains(bytes, "\r")) {
    for (auto at = bytes.find('\n'); at != std::string_view::npos; at = bytes.find('\n', at + 1))
      starts_.push_back(at + 1);
    return;
  }
  for (std::size_t at = 0, units = 0, line_start = 0; at < bytes.size();) {
    if (at == starts_.back()) line_start = units;
    // Most characters are one byte and one unit, and end no line.
    const auto* const special = std::find_if(&bytes[at], &bytes.back(), [](char c) { return c < ' ' || c > '~'; });
    const auto plain = static_cast<std::size_t>(special - &bytes[at]);
    at += plain;
    units += plain;
    const auto point = first_code_point(bytes.substr(at));
    at += point.bytes;
    const auto width = units_of(point, unit_, units - line_start);
    units += width;
    if (unit_ != Unit::byte && (point.bytes > 1 || width > 1)) wide_.push_back({{at - point.bytes, at}, units});
    const bool lone_cr = point.value == '\r' && !bytes.substr(at).starts_with('\n');
    const bool separator = point.value == 0x2028 || point.value == 0x2029;
    if (point.value == '\n' || (lone_cr && counting.breaks != LineBreaks::lf) ||
        (separator && counting.breaks == LineBreaks::javascript)) {
      starts_.push_back(at);
    }
  }
}

Range LineIndex::line_with_end(std::size_t number) const {
  return {starts_[number], number + 1 < starts_.size() ? starts_[number + 1] : text_.size()};
}

Range LineIndex::line(std::size_t number) const {
  auto range = line_with_end(number);
  if (number + 1 == starts_.size()) return range;
  const auto bytes = text_.view(range);
  if (bytes.ends_with("\r\n")) {
    range.end -= 2;
  } else if (bytes.ends_with('\n') || bytes.ends_with('\r')) {
    range.end -= 1;
  } else {
    range.end -= std::string_view("\u2028").size();
  }
  return range;
}

std::size_t LineIndex::units_before(std::size_t offset) const {
  const auto next =
      std::ranges::partition_point(wide_, [&](const WideCharacter& wide) { return wide.bytes.end <= offset; });
  if (next != wide_.end()) offset = std::min(offset, next->bytes.begin);
  return next == wide_.begin() ? offset : std::prev(next)->units_after + (offset - std::prev(next)->bytes.end);
}

std::optional<std::size_t> LineIndex::offset_of_unit(std::size_t units) const {
  const auto next =
      std::ranges::partition_point(wide_, [&](const WideCharacter& wide) { return wide.units_after <= units; });
  // gcc gives the position before a tab as the tab's last cell.
  if (next != wide_.end() && units + 1 == next->units_after && text_.view(next->bytes) == "\t")
    return next->bytes.begin;
  const auto offset =
      next == wide_.begin() ? units : std::prev(next)->bytes.end + (units - std::prev(next)->units_after);
  if (offset > (next == wide_.end() ? text_.size() : next->bytes.begin)) return std::nullopt;
  return offset;
}

std::optional<std::size_t> LineIndex::offset(std::size_t units) const {
  if (units > text_.size()) return std::nullopt;
  return offset_of_unit(units_before(starts_[0]) + units);
}

std::optional<std::size_t> LineIndex::offset(Position position) const {
  // Tools give the end of a file that has no final newline as the start of the following line.
  if (position.line == starts_.size() && position.column == 0) return text_.size();
  if (position.line >= starts_.size() || position.column > text_.size() * tab_stop) return std::nullopt;
  const auto whole = line_with_end(position.line);
  const auto offset = offset_of_unit(units_before(whole.begin) + position.column);
  return offset && *offset <= whole.end ? offset : std::nullopt;
}

std::size_t LineIndex::nearest_offset(Position position) const {
  if (position.line >= starts_.size()) return text_.size();
  const auto end = line(position.line).end;
  return std::min(offset(position).value_or(end), end);
}

Position LineIndex::position(std::size_t offset) const {
  offset = std::clamp(offset, starts_[0], text_.size());
  const auto line = static_cast<std::size_t>(std::ranges::upper_bound(starts_, offset) - starts_.begin()) - 1;
  return {line, units_before(offset) - units_before(starts_[line])};
}

}  // namespace fixwright
