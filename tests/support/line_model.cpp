#include "tests/support/line_model.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <set>
#include <tuple>

namespace fixwright::test {
namespace {

bool is_header(const Line& line) {
  return line.text.starts_with("void");
}

bool is_statement(const Line& line) {
  return line.text.starts_with(' ');
}

std::vector<std::ptrdiff_t> rows_where(const Lines& lines, bool (*wanted)(const Line&)) {
  std::vector<std::ptrdiff_t> rows;
  for (auto at = lines.begin(); at != lines.end(); ++at) {
    if (wanted(*at)) rows.push_back(at - lines.begin());
  }
  return rows;
}

const Line& header_above(const Lines& lines, std::size_t row) {
  while (!is_header(lines[row])) --row;
  return lines[row];
}

std::string replace_first(std::string text, std::string_view from, std::string_view to) {
  const auto at = text.find(from);
  if (at != std::string::npos) text.replace(at, from.size(), to);
  return text;
}

/// Returns the line's text without its indentation, as it was before any fix.
std::string comparable_text(const Line& line) {
  return without_fix(line.text.substr(line.text.find_first_not_of(' ')));
}

}  // namespace

Line Author::header() {
  return line(fmt::format("void task{}() {{", ids_));
}

Line Author::statement() {
  const std::array names{"source", "größe", "名前"};
  const auto* name = names.at(below(names.size()));
  switch (below(4)) {
    case 0: return line(fmt::format("  return {}({});", flawed_word, name));
    case 1: return line(fmt::format("  {} = open({}, {});", name, flawed_word, below(4)));
    default: return line(fmt::format("  step({}, {}, {});", name, ids_, flawed_word));
  }
}

Lines Author::function() {
  Lines lines{header()};
  for (auto count = 2 + below(5); count > 0; --count) lines.push_back(statement());
  lines.push_back(line("}"));
  lines.push_back(line(""));
  return lines;
}

Lines Author::file(int functions) {
  Lines lines;
  for (int count = 0; count < functions; ++count) std::ranges::move(function(), std::back_inserter(lines));
  return lines;
}

void Author::edit(Lines& lines) {
  if (below(4) == 0 || rows_where(lines, is_statement).size() < 5) {
    edit_function(lines);
  } else {
    edit_statement(lines);
  }
}

void Author::toggle_hot_mark(Lines& lines) {
  const auto rows = rows_where(lines, is_header);
  auto& text = (lines.begin() + rows[below(rows.size())])->text;
  if (text.find(hot_mark) == std::string::npos) {
    text.insert(text.size() - line_end_.size(), hot_mark);
  } else {
    text = replace_first(text, hot_mark, "");
  }
}

void Author::edit_statement(Lines& lines) {
  const auto random_line = [&] {
    const auto rows = rows_where(lines, is_statement);
    return lines.begin() + rows[below(rows.size())];
  };
  const auto at = random_line();
  auto chosen = *at;
  switch (below(7)) {
    case 0:
    case 1: at->text.insert(at->text.rfind(')'), fmt::format(", x{}", ++ids_)); break;
    case 2: lines.insert(at, statement()); break;
    case 3: lines.erase(at); break;
    case 4: at->text.insert(0, "  "); break;
    case 5: lines.insert(below(2) == 0 ? at : random_line(), {++ids_, chosen.text}); break;
    default:
      lines.erase(at);
      ++chosen.moves;
      lines.insert(random_line(), chosen);
  }
}

void Author::edit_function(Lines& lines) {
  const auto random_line = [&] {
    const auto rows = rows_where(lines, is_header);
    return lines.begin() + rows[below(rows.size())];
  };
  const auto begin = random_line();
  const auto end = std::find_if(begin + 1, lines.end(), is_header);
  Lines chosen(begin, end);
  switch (rows_where(lines, is_header).size() < 4 ? 0 : below(5)) {
    case 0: chosen = function(); break;
    case 1: lines.erase(begin, end); return;
    case 2:
      for (auto& each : chosen) each = {++ids_, each.text};
      chosen.front() = header();
      break;
    default:
      lines.erase(begin, end);
      for (auto& each : chosen) ++each.function_moves;
  }
  lines.insert(random_line(), chosen.begin(), chosen.end());
}

std::string render(const Lines& lines) {
  std::string text;
  for (const auto& line : lines) text += line.text;
  return text;
}

std::optional<std::size_t> row_of(const Lines& lines, int id) {
  const auto found = std::ranges::find(lines, id, &Line::id);
  return found == lines.end() ? std::nullopt : std::optional(static_cast<std::size_t>(found - lines.begin()));
}

bool is_flawed(const Lines& lines, int id) {
  const auto row = row_of(lines, id);
  return row && lines[*row].text.find(flawed_word) != std::string::npos;
}

bool is_reported_by_linter(const Lines& lines, int id) {
  if (!is_flawed(lines, id)) return false;
  return header_above(lines, row_of(lines, id).value()).text.find(hot_mark) != std::string::npos;
}

std::string with_fix(std::string text) {
  return replace_first(std::move(text), flawed_word, fixed_word);
}

std::string with_formatting(std::string text) {
  return replace_first(std::move(text), ");", ") ;");
}

std::string without_fix(std::string text) {
  return replace_first(replace_first(std::move(text), ") ;", ");"), fixed_word, flawed_word);
}

bool is_disturbed(const Lines& before, const Lines& after, int id) {
  const auto row = row_of(before, id);
  if (!row) return true;
  const auto equal_lines = [&, own = comparable_text(before[*row])](const Lines& lines) {
    std::set<std::tuple<int, int, int, std::string>> found;
    for (const auto& line : lines) {
      if (comparable_text(line) == own) found.emplace(line.id, line.moves, line.function_moves, without_fix(line.text));
    }
    return found;
  };
  return equal_lines(before) != equal_lines(after);
}

bool is_undetectable_replacement(const Lines& before, const Lines& after, int id, std::size_t row) {
  const auto old_row = row_of(before, id);
  if (!old_row) return false;
  const auto& own = before[*old_row];
  const auto& other = after[row];
  const auto own_row = row_of(after, id);
  const auto others_old_row = row_of(before, other.id);
  // A deleted function with a new one in its place looks like a renamed function.
  const auto old_function = header_above(before, *old_row).id;
  const auto new_function = header_above(after, row).id;
  if (old_function != new_function && (row_of(after, old_function) || row_of(before, new_function))) return false;
  if (comparable_text(own) != comparable_text(other)) return !others_old_row && !own_row;
  // If the other line has been edited in `before`, and a copy of its old text stands beside it, the copy looks like it.
  if (others_old_row && !own_row && before[*others_old_row].text != own.text) return true;
  return !others_old_row || before[*others_old_row].moves != other.moves ||
         (own_row && after[*own_row].moves != own.moves);
}

}  // namespace fixwright::test
