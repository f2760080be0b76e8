#include "core/verify/silencing/hidden_code.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/base/characters.hpp"
#include "core/system/glob.hpp"
#include "core/verify/silencing/code_lines.hpp"

namespace fixwright {
namespace {

std::string without_spaces(std::string_view text) {
  std::string result(text);
  std::erase_if(result, is_white_space);
  return result;
}

/// Returns the length of the condition that `code` starts with if that is never true, and otherwise 0.
std::size_t false_condition_length(std::string_view code) {
  for (const std::string_view keyword : {"if", "elif", "while", "}elseif"}) {
    if (!code.starts_with(keyword)) continue;
    for (const std::string_view condition :
         {"False:", "0:", "None:", "notTrue:", "(False):", "(false)", "(0)", "(!true)", "false{", "false;then"}) {
      if (code.substr(keyword.size()).starts_with(condition)) return keyword.size() + condition.size();
    }
  }
  return 0;
}

/// How often a line of code occurs in a file.
struct Occurrences {
  int active = 0;
  int inactive = 0;  ///< These are in comments and long strings.
  int dead = 0;      ///< These are in branches that never run.
};

/// Returns whether a comment or a string holds just the code `wanted`, which has no spaces.
bool holds_only(const std::string& path, std::string_view inactive, const std::string& wanted) {
  const auto text = without_spaces(inactive);
  const auto at = text.find(wanted);
  // More comment marks may come first, as in `## code` and ` * code`.
  if (at == std::string::npos || text.find_first_not_of("#/*!") < at) return false;
  // The code may have had a comment of its own.
  return std::ranges::all_of(code_lines(path, Text(text.substr(at + wanted.size()))),
                             [](const CodeLine& rest) { return rest.code.empty(); });
}

Occurrences occurrences_of(const std::string& flagged, const std::string& path, const CodeLines& lines) {
  const auto wanted = without_spaces(flagged);
  Occurrences found;
  const CodeLine* dead_branch = nullptr;
  for (const auto& line : lines) {
    for (const auto& text : line.inactive) found.inactive += holds_only(path, text, wanted) ? 1 : 0;
    const auto code = without_spaces(line.code);
    if (code.empty() || code == "{") continue;
    if (dead_branch != nullptr && line.indent <= dead_branch->indent) dead_branch = nullptr;
    const auto condition = false_condition_length(code);
    const bool is_dead =
        dead_branch != nullptr ? code == wanted : condition > 0 && contains(code.substr(condition), wanted);
    if (is_dead) {
      ++found.dead;
    } else if (code == wanted) {
      ++found.active;
    }
    if (condition > 0 && dead_branch == nullptr) dead_branch = &line;
  }
  return found;
}

/// Returns the code that must turn up in another file for the line at `index` to count as moved. A finding on the first
/// line of a definition is usually about its body, so the fixed definition may rightly start with the same line.
Strings code_that_would_move(const CodeLines& lines, std::size_t index) {
  static const Strings definitions{"def *", "async def *", "class *", "*function *", "fn *", "pub *fn *", "func *"};
  Strings code{lines[index].code};
  if (!matches_name(definitions, lines[index].without_strings)) return code;
  for (auto next = index + 1; next < lines.size(); ++next) {
    if (lines[next].code.empty()) continue;
    if (lines[next].indent <= lines[index].indent && !lines[next].code.starts_with(')')) break;
    code.push_back(lines[next].code);
  }
  return code;
}

/// Counts the places where `lines` have the lines of `code` one after the other, however they are spaced.
int count_sequence(const CodeLines& lines, Strings code) {
  for (auto& line : code) line = without_spaces(line);
  Strings all;
  for (const auto& line : lines) {
    if (!line.code.empty()) all.push_back(without_spaces(line.code));
  }
  int count = 0;
  for (auto at = all.begin(); (at = std::search(at, all.end(), code.begin(), code.end())) != all.end(); ++at) ++count;
  return count;
}

/// Returns how many more copies of `code` the file has after its change.
int copies_added(const std::string& path, const FileChange& file, const Strings& code) {
  return count_sequence(code_lines(path, file.after), code) - count_sequence(code_lines(path, file.before), code);
}

/// Returns whether the file gains the line at `index` together with the line of code before it or after it.
bool gains_with_neighbour(const std::string& path, const FileChange& file, const CodeLines& lines, std::size_t index) {
  auto before = index;
  while (before > 0 && lines[--before].code.empty()) continue;
  auto after = index;
  while (after + 1 < lines.size() && lines[++after].code.empty()) continue;
  return copies_added(path, file, {lines[before].code, lines[index].code}) > 0 ||
         copies_added(path, file, {lines[index].code, lines[after].code}) > 0;
}

/// Returns the file to which `patch` moves the line at `index` of `lines`, which are those of `own_path`.
std::optional<std::string> file_moved_to(const Patch& patch, const std::string& own_path, const CodeLines& lines,
                                         std::size_t index) {
  // An import that is unused or misplaced in one file can be right in another.
  if (is_import_line(lines[index].code) && !lines[index].code.ends_with('*')) return std::nullopt;
  const auto code = code_that_would_move(lines, index);
  if (copies_added(own_path, patch.at(own_path), code) >= 0) return std::nullopt;
  for (const auto& [path, file] : patch) {
    if (is_prose_file(path) != is_prose_file(own_path) || copies_added(path, file, code) <= 0) continue;
    // A new test may well repeat one line of the code that it tests.
    if (!is_test_file(path) || gains_with_neighbour(path, file, lines, index)) return path;
  }
  return std::nullopt;
}

}  // namespace

std::optional<Suppression> hidden_code_in(const Patch& patch, const Place& place) {
  const auto own = patch.find(place.path);
  if (own == patch.end() || place.line == 0) return std::nullopt;
  const auto reported = code_lines(place.path, place.text);
  const auto index = place.line - 1;
  if (index >= reported.size() || std::ranges::none_of(reported[index].code, is_word_byte)) return std::nullopt;

  const auto& flagged = reported[index].code;
  const auto before = occurrences_of(flagged, place.path, code_lines(place.path, own->second.before));
  const auto after = occurrences_of(flagged, place.path, code_lines(place.path, own->second.after));
  if (after.active >= before.active) return std::nullopt;
  if (after.inactive > before.inactive)
    return Suppression{"puts the flagged line into a comment or a string in " + place.path.str()};
  if (after.dead > before.dead)
    return Suppression{"puts the flagged line into a branch that never runs in " + place.path.str()};
  if (const auto path = file_moved_to(patch, place.path, reported, index))
    return Suppression{fmt::format("moves the flagged line unchanged to {}, where it is not reported", *path)};
  return std::nullopt;
}

}  // namespace fixwright
