#include "core/reports/diffs/hunk.hpp"

#include "core/base/strings.hpp"

namespace fixwright {
namespace {

struct HunkSide {
  std::int64_t start = 0;
  std::int64_t count = -1;
};

/// Parses `-7,2` or `+7` in a hunk's header. `sign` is " -" or " +".
HunkSide parse_hunk_side(std::string_view header, std::string_view sign) {
  const auto at = header.find(sign);
  if (at == std::string_view::npos) return {};
  const auto numbers = split(header.substr(at + 2, header.find(' ', at + 2) - at - 2), ',');
  const auto start = numbers.empty() ? std::nullopt : parse_integer(numbers[0]);
  if (!start || *start < 0 || *start >= INT32_MAX) return {};
  return {*start, numbers.size() > 1 ? parse_integer(numbers[1]).value_or(-1) : 1};
}

}  // namespace

HunkLine classify_hunk_line(std::string_view line) {
  if (line.starts_with('-')) return HunkLine::removed;
  if (line.starts_with('+')) return HunkLine::added;
  if (line.starts_with('\\')) return HunkLine::no_newline;
  return line.starts_with(' ') || trim(line).empty() ? HunkLine::context : HunkLine::other;
}

bool is_stray_change(std::string_view line) {
  return line.starts_with('+') || (line.starts_with('-') && !line.starts_with("--"));
}

HunkCounter::HunkCounter(std::string_view header) : new_left_(parse_hunk_side(header, " +").count) {
  const auto old_side = parse_hunk_side(header, " -");
  old_start_ = static_cast<std::uint32_t>(old_side.start);
  old_left_ = old_side.count;
}

void HunkCounter::count(HunkLine line) {
  if (line == HunkLine::context || line == HunkLine::removed) --old_left_;
  if (line == HunkLine::context || line == HunkLine::added) --new_left_;
}

}  // namespace fixwright
