#include "core/reports/logs/printed_fixes.hpp"

#include <fmt/core.h>

#include <utility>

#include "core/base/regex_search.hpp"
#include "core/base/unicode.hpp"

namespace fixwright {

FixItReader::FixItReader(std::string_view log, WorkingDirectories& directories, ReportBuilder& builder)
    : directories_(directories),
      builder_(builder),
      has_gcc_(contains_any(log, {": In ", ": At top level", ": At global scope", "‘"})),
      has_clang_(contains(log, " generated.")),
      has_fix_its_(contains(log, "fix-it:")) {}

void FixItReader::start_message(FileNumber file, std::string_view note) {
  file_ = file;
  note_ = note;
  excerpts_.clear();
  has_option_ = false;
}

void FixItReader::keep_excerpt(std::string_view line) {
  static const BytePattern numbered(R"(^ +(\d{1,9}) \| (.*))");
  if (!has_fix_its_) return;
  // Compilers escape unusual characters, and shorten long lines.
  if (const Search row(line, numbered); row && is_plain_ascii(row[2]) && !contains_any(row[2], {"<U+", "..."}))
    excerpts_[parse_integer(row[1]).value_or(0)] = row[2];
}

void FixItReader::read(std::string_view line, ReportedFinding& finding) {
  static const BytePattern pattern(
      R"(fix-it:(".+?"):\{([1-9]\d{0,8}):([1-9]\d{0,8})-([1-9]\d{0,8}):([1-9]\d{0,8})\}:(".*"))");
  if (!std::exchange(has_option_, true)) {
    finding.options.push_back({{.safety = note_.empty() ? Safety::unknown : Safety::manual,
                                .label = note_.empty() ? "Apply the compiler's fix-it" : note_}});
  }
  auto& option = finding.options.back();
  std::string quoted_path;
  std::string quoted_text;
  Region region{Region::Kind::lines, {Unit::byte, LineBreaks::lf_cr, has_clang_}};
  const bool is_whole = RE2::FullMatch({line.data(), line.size()}, pattern, &quoted_path, &region.line, &region.column,
                                       &region.end_line, &region.end_column, &quoted_text);
  const auto path = parse_c_string(quoted_path);
  const auto text = parse_c_string(quoted_text);
  if (!is_whole || !path || !text) {
    option.unsupported_reason = "one of its fix-it lines is damaged. Run the compiler again";
    return;
  }
  const auto file = directories_.file(*path);
  if (region.line == 1 && has_gcc_ == has_clang_ &&
      builder_.read_beside(builder_.report().files[file].path).value_or("").starts_with(byte_order_mark))
    option.unsupported_reason =
        "gcc and clang count a BOM differently, and the text does not show which of them wrote it";
  option.edits.push_back({.file = file, .region = region, .text = *text});
  if (file == file_ && region.end_line == region.line) option.edits.back().old = excerpts_[region.line];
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
