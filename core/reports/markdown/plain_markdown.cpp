#include "core/reports/markdown/plain_markdown.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "core/base/unicode.hpp"
#include "core/reports/markdown/markdown_labels.hpp"

namespace fixwright::markdown {
namespace {

Strings cells_of(std::string_view row) {
  row = trim(row);
  return split_copies(replace_all(row.substr(row.starts_with('|') ? 1 : 0), "\\|", "&#124;"), '|');
}

std::string row_as_item(std::string_view row, const Strings& header) {
  static const BytePattern severity(R"(^[^\w`]*(\w+)\W*$)");
  static const BytePattern number(R"(^[`L]*(\d+(?: ?(?:-|–) ?\d+)?)`?$)");
  const auto cells = cells_of(row);
  std::string tag;
  std::string lines;
  Strings words;
  std::size_t place = 0;
  for (std::size_t i = 0; i < std::min(cells.size(), header.size()); ++i) {
    const auto cell = trim(cells[i]);
    const auto title = lower(header[i]);
    if (const Search word(cell, severity); parse_severity(word[1]) && (tag.empty() || contains(title, "sever"))) {
      tag = fmt::format("[{}] ", word[1]);
    } else if (const Search digits(cell, number); digits) {
      if (contains(title, "line") && (lines.empty() || contains(title, "end")))
        lines += fmt::format("{}{}", lines.empty() ? " lines " : "-", digits[1]);
    } else if (!cell.empty()) {
      if (contains(title, "file") || contains(title, "location") || contains(title, "path")) place = words.size();
      words.emplace_back(cell);
    }
  }
  if (words.empty()) return {};
  const auto where = words[place] + lines;
  words.erase(words.begin() + static_cast<std::ptrdiff_t>(place));
  return replace_all(fmt::format("- {}{} - {}", tag, where, join(words, " - ")), "&#124;", "|");
}

/// Turns the HTML of folds and a bot's severity badge into plain Markdown.
std::string without_markup(std::string line, FileIndex& files) {
  static const BytePattern summary(R"(<summary>(.*)</summary>)");
  static const BytePattern tags(R"(</?(?:details|blockquote|summary|b|strong|code)\b[^>]*>)");
  static const BytePattern badge(
      R"((?:_[^\x00-\x7f]+ [^_]+_ \| )?_[^\x00-\x7f]+ (\w+)[^_]*_|)"
      R"((?:<sub>)*!\[(?i:(critical|high|medium|low|P[0-3]))(?: Badge)?\]\([^)]*\)(?:</sub>)*)");
  // A fold is a section only if it names a file or counts its findings. Other folds continue the text above them.
  std::string title(Search(line, summary)[1]);
  RE2::GlobalReplace(&title, tags, "");
  const bool is_section = title.ends_with(')') || place_in(title, true) || file_in_line(title, files);
  if (!title.empty()) line = is_section ? "##### " + title : "";
  if (line.starts_with('<')) RE2::GlobalReplace(&line, tags, "");
  RE2::Replace(&line, badge, "[\\1\\2]");
  return line;
}

/// Adds `file`, the file of the current section, to a line that gives only line numbers. A heading sets `file`.
std::string with_file_of_section(std::string line, std::string& file, FileIndex& files) {
  static const BytePattern heading(R"(^(?:#+ |\*\*[^*]+\*\*:?\s*$))");
  static const BytePattern lines_alone(
      R"((?i)^((?:#+ |[-*+] |\d+[.)] )?(?:\*\*)?)(?:(?:lines? |L)(\d+)|`(\d+(?:-\d+)?)`:))");
  if (const Search alone(line, lines_alone); alone && !file.empty()) {
    if (alone[3].empty())
      return fmt::format("{}`{}` lines {}{}", alone[1].empty() ? "- " : alone[1], file, alone[2], alone.after);
    return fmt::format("{}`{}:{}`:{}", alone[1].empty() ? "###### " : alone[1], file, alone[3], alone.after);
  }
  if (matches(line, heading)) {
    const auto named = file_in_line(line.substr(std::min(line.find_first_not_of("#* "), line.size())), files);
    if (named || line.starts_with('#')) file = named.value_or(WrittenLocation()).path;
  }
  return line;
}

}  // namespace

std::string plain_markdown(std::string_view text, FileIndex& files) {
  static const BytePattern fence_mark(R"(^[\s>]*(?:(?:[-*+]|\d+[.)]) +)?(```+|~~~+)[^`]*$)");
  static const BytePattern rule(R"(^[\s|:]*-[\s:-]*\|[\s|:-]*$)");
  static const BytePattern overview(R"((?i)\| *(?:summary of )?change|\| *summary *\|?\s*$)");
  const bool is_quoted = contains(text, "> <details");
  const auto lines = split(text, '\n');
  std::string plain;
  std::string fence;
  std::string file;
  Strings header;
  bool drops_quote = is_quoted;
  for (std::size_t i = 0; i < lines.size(); ++i) {
    std::string line(lines[i]);
    if (fence.empty()) drops_quote = is_quoted && line.starts_with('>');
    if (drops_quote && line.starts_with('>')) line.erase(0, line.starts_with("> ") ? 2 : 1);
    const Search mark(line, fence_mark);
    if (mark || !fence.empty()) {
      fence = fence.empty() ? std::string(mark[1]) : fence.substr(mark[1].starts_with(fence) ? fence.size() : 0);
      plain += line + '\n';
      continue;
    }
    line = replace_all(without_colours(line), "\u00A0", " ");
    if (!contains(line, "|")) header.clear();
    if (i + 1 < lines.size() && matches(lines[i + 1], rule) && !matches(line, overview)) {
      header = cells_of(std::exchange(line, {}));
    } else if (!header.empty()) {
      line = matches(line, rule) ? "" : row_as_item(line, header);
    }
    line = with_file_of_section(without_markup(std::move(line), files), file, files);
    plain += line + '\n';
  }
  return plain;
}

}  // namespace fixwright::markdown
