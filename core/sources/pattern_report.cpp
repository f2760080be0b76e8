#include "core/sources/pattern_report.hpp"

#include "core/base/unicode.hpp"
#include "core/config/line_pattern.hpp"
#include "core/data/json_writer.hpp"
#include "core/reports/formats.hpp"
#include "core/reports/report_builder.hpp"

namespace fixwright {
namespace {

/// Expands the one-letter severities that some tools print.
std::string_view level_of(std::string_view word) {
  if (same_name(word, "e") || same_name(word, "f")) return "error";
  return same_name(word, "i") || same_name(word, "n") ? "note" : word;
}

void write_match(JsonWriter& out, const LinePattern::Match& match) {
  const auto write_position = [&](std::string_view key, std::string_view digits) {
    if (const auto number = parse_integer(trim(digits)).value_or(0); number > 0 && number < INT32_MAX)
      out.field(key, number);
  };
  out.object([&] {
    out.field("message", match.message).field_if_any("severity", level_of(trim(match.severity)));
    out.key("code").object([&] { out.field("value", trim(match.rule)); });
    out.key("location").open('{').field("path", trim(match.file)).key("range").open('{').key("start").open('{');
    write_position("line", match.line);
    write_position("column", match.column);
    out.close('}').close('}').close('}');
  });
}

/// Returns how many lines matched.
std::size_t write_matches(JsonWriter& out, const LinePattern& pattern, const std::string& output) {
  const auto text = decoded(output);
  std::size_t count = 0;
  for (std::string_view rest = text; !rest.empty();) {
    const auto end = rest.find('\n');
    auto line = without_colours(rest.substr(0, end));
    rest.remove_prefix(end == std::string_view::npos ? rest.size() : end + 1);
    if (line.ends_with('\r')) line.pop_back();
    // A `.` in the pattern does not match invalid UTF-8, so such a line would lose its finding.
    if (!is_utf8(line)) line = printable(line);
    const auto match = pattern.match(line);
    if (!match) continue;
    if (trim(match->file).empty())
      fail("printed a line in which its `pattern` finds an empty `file`: {}", shortened(one_line(line), 200));
    write_match(out, *match);
    ++count;
  }
  return count;
}

}  // namespace

CommandReport read_pattern_report(const Source& source, const Exit& exit, const std::optional<std::string>& written,
                                  ReportInfo info, const std::string& root) {
  if (exit.how != Exit::How::exited) fail("{} and gave no report", exit.describe());
  const LinePattern pattern(source.pattern);
  JsonWriter out(JsonWriter::Layout::compact);
  out.open('{').key("source").object([&] { out.field("name", source.name); });
  out.key("diagnostics").open('[');
  auto count = written ? write_matches(out, pattern, *written) : 0;
  if (count == 0) {
    count = write_matches(out, pattern, exit.out);
    count += write_matches(out, pattern, exit.err);
  }
  if (count == 0 && !exit.ok()) fail("{} and printed no line that its `pattern` matches", exit.describe());
  auto bytes = out.close(']').close('}').finish();
  info.name = "its output";
  auto report = read_report(bytes, std::move(info), root, [](const std::string&) {});
  return {std::move(bytes), std::move(report)};
}

}  // namespace fixwright
