#include "core/data/log_lines.hpp"

#include <algorithm>

#include "core/base/regex_search.hpp"
#include "core/base/strings.hpp"
#include "core/base/unicode.hpp"

namespace fixwright {
namespace {

std::string without_escapes(std::string_view line) {
  // A hyperlink ends with BEL or with ESC and a backslash.
  static const BytePattern escape(R"(\x1b(?:\][^\a\\]*|[\[(]?[\d;:?]*).?)");
  std::string plain(line);
  if (contains(line, "\x1b")) RE2::GlobalReplace(&plain, escape, "");
  return plain;
}

/// Removes the timestamp and the CI prefixes around it. `line` must not include its line ending.
std::string_view without_timestamp(std::string_view line) {
  // `gh run view --log` puts the job and the step first, and GitLab's runner names the stream after the time.
  static const BytePattern timestamp(
      R"(^(?:[^\t]*\t[^\t]*\t)??(?:\xEF\xBB\xBF)?(?:\[(?:\d{4}-\d\d-\d\d[T ])?\d\d:\d\d:\d\d[\d:.,+Z-]*\](?: |$)|)"
      R"(\d{4}-\d\d-\d\d[T ]\d\d:\d\d:\d\d[\d:.,+Z-]*(?: (?:\d\d[OE] )?|$)|\d\d:\d\d:\d\d[\d:.,+Z-]*(?: |$)))");
  static const BytePattern docker_step(R"(^#\d+ \d+\.\d*(?: |$))");
  // Most lines have neither prefix, and this test is much quicker than the patterns.
  const bool may_have_prefix = contains("0123456789[#\xEF", line.substr(0, 1)) || contains(line, "\t");
  if (!may_have_prefix) return line;
  for (const auto* prefix : {&timestamp, &docker_step}) line.remove_prefix(Search(line, *prefix)[0].size());
  return line;
}

}  // namespace

std::string_view LogLines::peek() const {
  return rest_.substr(0, std::min(rest_.find('\n'), rest_.size() - 1) + 1);
}

std::string_view LogLines::take() {
  const auto line = peek();
  rest_.remove_prefix(line.size());
  ++number_;
  return line;
}

std::string strip_decoration(std::string_view line) {
  if (line.ends_with('\n')) line.remove_suffix(1);
  const auto plain = without_escapes(line);
  line = plain;
  line = without_timestamp(line.substr(0, line.find_last_not_of("\r ") + 1));
  // A progress bar overwrites its line, so only the text after the last carriage return counts.
  line = without_bom(line.substr(line.rfind('\r') + 1));
  if (line.starts_with("##[error]") || line.starts_with("##[warning]")) line.remove_prefix(line.find(']') + 1);
  return std::string(line);
}

Decoration decoration_of(std::string_view line) {
  const auto plain = without_colours(line);
  return {plain.size() < line.size(), without_timestamp(plain).size() < plain.size()};
}

std::string without_decoration(std::string_view line, Decoration decoration) {
  auto plain = decoration.coloured ? without_colours(line) : std::string(line);
  if (!decoration.timestamped) return plain;
  const auto body = std::string_view(plain).substr(0, plain.find_last_not_of("\r\n") + 1);
  return plain.substr(body.size() - without_timestamp(body).size());
}

}  // namespace fixwright
