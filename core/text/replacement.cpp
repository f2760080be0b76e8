#include "core/text/replacement.hpp"

#include <algorithm>
#include <compare>
#include <tuple>

#include "core/base/strings.hpp"
#include "core/base/unicode.hpp"

namespace fixwright {
namespace {

bool starts_line(std::string_view base, std::size_t offset) {
  return offset == 0 || base[offset - 1] == '\n' || base.substr(0, offset) == byte_order_mark;
}

/// Whole lines can go in beside lines that were only reworded, unless they may be there already.
bool has_room_beside(std::string_view base, const Replacement& insertion, const Replacement& neighbour) {
  if (!neighbour.inferred || !insertion.text.ends_with('\n')) return true;
  const auto old_lines = std::ranges::count(base.substr(neighbour.range.begin, neighbour.range.size()), '\n');
  return old_lines == std::ranges::count(neighbour.text, '\n') &&
         !contains('\n' + neighbour.text, '\n' + insertion.text);
}

/// `left` ends where `right` begins, and one of them is inferred: they are apart only if they keep to their own lines.
bool keep_to_their_lines(std::string_view base, const Replacement& left, const Replacement& right) {
  const bool left_ends_line = left.text.empty() ? starts_line(base, left.range.begin) : left.text.ends_with('\n');
  if (!starts_line(base, left.range.end) || !left_ends_line) return false;
  if (left.range.empty() && right.range.empty()) return !right.inferred && !right.text.ends_with('\n');
  if (left.range.empty()) return has_room_beside(base, left, right);
  return !right.range.empty() || has_room_beside(base, right, left);
}

auto order_key(const Replacement& replacement) {
  // A diff gives no ranks. An inferred replacement has a rank only in an inverted change, and that rank must be obeyed.
  const bool is_ranked = !replacement.inferred || replacement.rank != 0;
  return std::tuple(replacement.range, is_ranked, replacement.rank);
}

}  // namespace

bool must_precede(const Replacement& left, const Replacement& right) {
  return order_key(left) < order_key(right);
}

bool InTextOrder::operator()(const Replacement& left, const Replacement& right) const {
  const auto order = order_key(left) <=> order_key(right);
  return std::is_eq(order) ? left.text < right.text : std::is_lt(order);
}

Overlap overlap_of(std::string_view base, const Replacement& one, const Replacement& other) {
  // Two closing braces or two quotes at one point are both needed, so not every equal edit is shared.
  const bool shareable = !one.range.empty() || one.text.ends_with('\n') || (one.inferred && other.inferred);
  if (shareable && one.range == other.range && one.text == other.text) return Overlap::identical;
  const auto& [left, right] = std::minmax(one, other, InTextOrder{});
  if (left.range.end > right.range.begin) return Overlap::conflicting;
  if (left.range.end < right.range.begin || (!left.inferred && !right.inferred)) return Overlap::none;
  return keep_to_their_lines(base, left, right) ? Overlap::none : Overlap::conflicting;
}

}  // namespace fixwright
