#include "core/reports/markdown/plain_markdown.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "core/base/characters.hpp"
#include "core/base/unicode.hpp"
#include "core/reports/markdown/markdown_labels.hpp"

namespace fixwright::markdown {
namespace {

Strings cells_of(std::string_view row) {
  row = trim(row);
  return split_copies(replace_all(row.substr(row.starts_with('|') ? 1 : 0), "\\|", "&#124;"), '|');
}

/// `last_place` is the file of the row above, which a row means if it leaves its own cell empty.
std::string row_as_item(std::string_view row, const Strings& header, std::string& last_place) {
  static const BytePattern severity(R"(^[^\w`]*(\w+)\W*$)");
  static const BytePattern number(R"(^[`L]*(\d+(?: ?(?:-|–) ?\d+)?)`?$)");
  static const BytePattern field(R"((?i)^\W*(severity|priority|location|file|path|lines?)\W*$)");
  static const BytePattern next_lines(R"((?i)<br ?/?> *((?:L|lines? )\d))");
  const auto is_about_place = [](const std::string& title) {
    return contains_any(lower(title), {"file", "location", "path"});
  };
  auto cells = cells_of(row);
  if (cells.empty()) return {};
  if (const Search name(cells[0], field); name && cells.size() > 1)
    return fmt::format("- {}: {}", name[1], trim(cells[1]));
  if (const auto at = static_cast<std::size_t>(std::ranges::find_if(header, is_about_place) - header.begin());
      at < std::min(header.size(), cells.size())) {
    if (trim(cells[at]).empty() && !place_in(last_place, true)) cells[at] = last_place;
    last_place = cells[at];
  }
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
      if (is_about_place(title)) place = words.size();
      words.emplace_back(cell);
    }
  }
  if (words.empty()) return {};
  const auto where = words[place] + lines;
  words.erase(words.begin() + static_cast<std::ptrdiff_t>(place));
  auto item = replace_all(fmt::format("- {}{} - {}", tag, where, join(words, " - ")), "&#124;", "|");
  // One cell may list a file's findings, each with its line.
  RE2::GlobalReplace(&item, next_lines, "\n\\1");
  return replace_all(item, "\n", fmt::format("\n- {}{} - ", tag, where));
}

/// Turns folds, alerts, a bot's severity badge and a line such as "Critical issues:" into plain Markdown.
std::string without_markup(std::string line, FileIndex& files) {
  static const BytePattern summary(R"(<summary>(.*)</summary>)");
  static const BytePattern tags(R"(</?(?:details|blockquote|summary|b|strong|code)\b[^>]*>)");
  static const BytePattern badge(
      R"((?:_[^\x00-\x7f]+ [^_]+_ \| )?_[^\x00-\x7f]+ (\w+)[^_]*_|)"
      R"((?:<sub>)*!\[(?i:(critical|high|medium|low|P[0-3]))(?: Badge)?\]\([^)]*\)(?:</sub>)*)");
  static const BytePattern alert(R"(^> *\[![A-Z]+\]\s*$)");
  static const BytePattern plain_heading(
      R"((?i)^((?:critical|high|major|medium|minor|low)(?:[ -](?:issues|findings|problems|bugs|priority|severity))*):\s*$)");
  // A fold is a section only if it names a file or counts its findings. Other folds continue the text above them.
  std::string title(Search(line, summary)[1]);
  RE2::GlobalReplace(&title, tags, "");
  const bool is_section = title.ends_with(')') || place_in(title, true) || file_in_line(title, files);
  if (!title.empty()) line = is_section ? "##### " + title : "";
  if (line.starts_with('<')) RE2::GlobalReplace(&line, tags, "");
  RE2::Replace(&line, alert, ">");
  RE2::Replace(&line, plain_heading, "\n**\\1**\n");
  RE2::Replace(&line, badge, "[\\1\\2]");
  return line;
}

/// Adds a file to each line that gives only line numbers. That is the file of the section, or the one that the line
/// above introduces with a colon.
class SectionFile {
public:
  explicit SectionFile(FileIndex& files) : files_(files) {}

  std::string add_to(std::string line) {
    static const BytePattern heading(R"(^(?:#+ |\*\*[^*]+\*\*:?\s*$))");
    static const BytePattern lines_alone(
        R"((?i)^((?:#+ |[-*+] |\d+[.)] )?(?:\*\*)?)(?:(?:lines? |L)(\d+)|`(\d+(?:-\d+)?)`:))");
    if (trim(line).empty()) return line;
    const auto introduced = std::exchange(introduced_, {});
    const Search alone(line, lines_alone);
    if (alone && !introduced.empty()) file_ = introduced;
    if (alone && !file_.empty()) {
      if (alone[3].empty())
        return fmt::format("{}`{}` lines {}{}", alone[1].empty() ? "- " : alone[1], file_, alone[2], alone.after);
      return fmt::format("{}`{}:{}`:{}", alone[1].empty() ? "###### " : alone[1], file_, alone[3], alone.after);
    }
    if (matches(line, heading)) {
      follow_heading(line);
    } else if (trim(line).ends_with(':') && is_letter(line[0])) {
      introduced_ = file_in_line(line, files_).value_or(WrittenLocation()).path;
    }
    return line;
  }

  /// A fence stands between the line above and the next one.
  void skip_fence() { introduced_.clear(); }

private:
  void follow_heading(const std::string& line) {
    static const BytePattern only_severity_words(
        R"((?i)^\W*(?:(?:critical|high|major|medium|minor|low|priority|severity|issues|findings|warnings|errors|suggestions|nits)\W*)+$)");
    constexpr std::size_t bold_level = 7;
    const auto level = line.starts_with('#') ? line.find(' ') : bold_level;
    const auto named = file_in_line(line.substr(std::min(line.find_first_not_of("#* "), line.size())), files_);
    // A subheading such as "Critical issues" only sorts the file's findings. Any other may be about another file.
    const bool sorts_findings = level > level_ && matches(line, only_severity_words);
    if (!named && (sorts_findings || level == bold_level)) return;
    file_ = named.value_or(WrittenLocation()).path;
    level_ = level;
  }

  FileIndex& files_;
  std::string file_;
  std::size_t level_ = 0;  ///< The level of the heading that has named the file.
  std::string introduced_;
};

}  // namespace

std::string plain_markdown(std::string_view text, FileIndex& files) {
  static const BytePattern fence_mark(R"(^[\s>]*(?:(?:[-*+]|\d+[.)]) +)?(```+|~~~+)[^`]*$)");
  static const BytePattern rule(R"(^[\s|:]*-[\s:-]*\|[\s|:-]*$)");
  static const BytePattern overview(R"((?i)\| *(?:summary of )?change|\| *summary *\|?\s*$)");
  const bool is_quoted = contains(text, "> <details");
  const auto lines = split(text, '\n');
  std::string plain;
  std::string fence;
  SectionFile section_file(files);
  std::string last_place;
  Strings header;
  bool drops_quote = is_quoted;
  for (std::size_t i = 0; i < lines.size(); ++i) {
    std::string line(lines[i]);
    if (fence.empty()) drops_quote = is_quoted && line.starts_with('>');
    if (drops_quote && line.starts_with('>')) line.erase(0, line.starts_with("> ") ? 2 : 1);
    const Search mark(line, fence_mark);
    if (mark || !fence.empty()) {
      fence = fence.empty() ? std::string(mark[1]) : fence.substr(mark[1].starts_with(fence) ? fence.size() : 0);
      section_file.skip_fence();
      plain += line + '\n';
      continue;
    }
    line = replace_all(without_colours(line), "\u00A0", " ");
    if (!contains(line, "|")) header.clear();
    if (i + 1 < lines.size() && matches(lines[i + 1], rule) && !matches(line, overview)) {
      header = cells_of(std::exchange(line, {}));
      last_place.clear();
    } else if (!header.empty()) {
      line = matches(line, rule) ? "" : row_as_item(line, header, last_place);
    }
    line = section_file.add_to(without_markup(std::move(line), files));
    plain += line + '\n';
  }
  return plain;
}

}  // namespace fixwright::markdown
