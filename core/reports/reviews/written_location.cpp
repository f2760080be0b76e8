#include "core/reports/reviews/written_location.hpp"

#include <algorithm>
#include <utility>

namespace fixwright {
namespace {

std::uint32_t line_number(std::string_view text) {
  text = trim(text);
  if (text.starts_with('L') || text.starts_with('~')) text.remove_prefix(1);
  if (text.ends_with(".0")) text.remove_suffix(2);
  const auto number = parse_integer(text).value_or(0);
  return number > 0 && number < INT32_MAX ? static_cast<std::uint32_t>(number) : 0;
}

Region whole_lines(std::uint32_t first, std::uint32_t last) {
  if (first == 0) return {};
  return {.kind = Region::Kind::lines, .line = first, .end_line = std::max(first, last)};
}

Region line_span(std::string_view text) {
  const auto plain = replace_all(text, "–", "-");
  const auto dash = std::min(plain.find_first_of("-,"), plain.size());
  return whole_lines(line_number(plain.substr(0, dash)), dash < plain.size() ? line_number(plain.substr(dash + 1)) : 0);
}

}  // namespace

WrittenLocation WrittenLocation::parse(std::string_view text) {
  text = trim(text);
  if (text.size() > 2 && text.starts_with('`') && text.ends_with('`')) text = text.substr(1, text.size() - 2);
  WrittenLocation location;
  // Up to two numbers are removed from the end, since the last one may be a column.
  for (int numbers = 0; numbers < 2; ++numbers) {
    const auto separator = text.find_last_of(":#");
    const auto region = separator == std::string_view::npos ? Region() : line_span(text.substr(separator + 1));
    if (region.kind == Region::Kind::none) break;
    location.column = std::exchange(location.region, region).line;
    text = text.substr(0, separator);
  }
  location.path = text;
  return location;
}

Region written_lines(Node lines, Node end_line) {
  if (lines.at(0).is_array()) lines = lines.at(0);
  if (lines.is_array()) return whole_lines(line_number(lines.at(0).text()), line_number(lines.at(1).text()));
  const auto span = line_span(lines.text());
  return whole_lines(span.line, std::max(span.end_line, line_number(end_line.text())));
}

}  // namespace fixwright
