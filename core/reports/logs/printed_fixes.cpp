#include "core/reports/logs/printed_fixes.hpp"

#include <fmt/core.h>

#include "core/base/regex_search.hpp"

namespace fixwright {

std::optional<FixIt> parse_fix_it(std::string_view line, Counting counting) {
  static const BytePattern pattern(R"((".+?"):\{([1-9]\d{0,8}):([1-9]\d{0,8})-([1-9]\d{0,8}):([1-9]\d{0,8})\}:(".*"))");
  std::string quoted_file;
  std::string quoted_text;
  Region region{Region::Kind::lines, counting};
  if (!RE2::FullMatch({line.data(), line.size()}, pattern, &quoted_file, &region.line, &region.column, &region.end_line,
                      &region.end_column, &quoted_text))
    return std::nullopt;
  auto file = parse_c_string(quoted_file);
  auto text = parse_c_string(quoted_text);
  if (!file || !text) return std::nullopt;
  return FixIt{std::move(*file), region, std::move(*text)};
}

void add_codespell_fixes(std::string_view message, ReportedFinding& finding) {
  constexpr std::string_view arrow = " ==> ";
  const auto word = message.substr(0, message.find(' '));
  if (!message.substr(word.size()).starts_with(arrow)) return;
  const auto rest = message.substr(word.size() + arrow.size());
  const auto corrections = split(rest.substr(0, rest.find(" | ")), ',');
  finding.tool = "codespell";
  finding.rule = "spelling";
  const bool is_certain = corrections.size() == 1 && rest.find_first_of("|,") == std::string_view::npos;
  constexpr std::size_t max_options = 26;
  for (const auto correction : corrections) {
    if (trim(correction).empty() || finding.options.size() == max_options) continue;
    ReportedOption option{{.safety = is_certain ? Safety::safe : Safety::manual,
                           .label = fmt::format("Replace with `{}`", trim(correction))}};
    option.edits.push_back({.kind = ReportedEdit::Kind::quoted,
                            .file = finding.places[0].file,
                            .region = finding.places[0].region,
                            .text = std::string(trim(correction)),
                            .old = std::string(word),
                            .whole_lines = true});
    finding.options.push_back(std::move(option));
  }
}

}  // namespace fixwright
