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

/// Returns whether `insertion` can be applied directly beside `neighbour`. If the neighbour is inferred and the
/// insertion adds whole lines, the neighbour must keep its number of lines and must not contain the inserted lines.
/// Otherwise someone may have made the insertion already.
bool can_insert_beside(std::string_view base, const Replacement& insertion, const Replacement& neighbour) {
  if (!neighbour.inferred || !insertion.text.ends_with('\n')) return true;
  const auto old_lines = std::ranges::count(base.substr(neighbour.range.begin, neighbour.range.size()), '\n');
  return old_lines == std::ranges::count(neighbour.text, '\n') &&
         !contains('\n' + neighbour.text, '\n' + insertion.text);
}

/// Returns whether two touching replacements, of which at least one is inferred, meet at a line boundary and can both
/// be applied. `left` ends where `right` begins.
bool are_on_separate_lines(std::string_view base, const Replacement& left, const Replacement& right) {
  const bool left_ends_line = left.text.empty() ? starts_line(base, left.range.begin) : left.text.ends_with('\n');
  if (!starts_line(base, left.range.end) || !left_ends_line) return false;
  if (left.range.empty() && right.range.empty()) return !right.inferred && !right.text.ends_with('\n');
  if (left.range.empty()) return can_insert_beside(base, left, right);
  return !right.range.empty() || can_insert_beside(base, right, left);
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
  // Equal insertions within a line are not merged: two fixes may each need their own closing brace or quote there.
  const bool may_be_shared = !one.range.empty() || one.text.ends_with('\n') || (one.inferred && other.inferred);
  if (may_be_shared && one.range == other.range && one.text == other.text) return Overlap::identical;
  const auto& [left, right] = std::minmax(one, other, InTextOrder{});
  if (left.range.end > right.range.begin) return Overlap::conflicting;
  if (left.range.end < right.range.begin || (!left.inferred && !right.inferred)) return Overlap::none;
  return are_on_separate_lines(base, left, right) ? Overlap::none : Overlap::conflicting;
}

}  // namespace fixwright
