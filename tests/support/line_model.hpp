#pragma once

#include <optional>
#include <random>
#include <string>
#include <vector>

namespace fixwright::test {

/// A line with an id, which identifies it through edits even where other lines have the same text.
struct Line {
  int id;
  std::string text;
  int moves = 0;           ///< How often the line was moved on its own.
  int function_moves = 0;  ///< How often the line was moved together with its function.
};
using Lines = std::vector<Line>;

/// Every statement contains the first word, and the statement's fix replaces it with the second.
inline const std::string flawed_word = "slow";
inline const std::string fixed_word = "fast";
/// The linter reports the first word only in a function whose header has this comment. So an edit to a header can cause
/// a finding on a line that has not changed.
inline const std::string hot_mark = " // hot";

/// Writes and edits random files of functions, in which most statements are equal or similar to others.
class Author {
public:
  explicit Author(unsigned seed) : random_(seed), line_end_(seed % 3 == 0 ? "\r\n" : "\n") {}

  std::size_t below(std::size_t limit) { return random_() % limit; }
  Lines file(int functions = 10);
  /// Rewords, inserts, deletes, copies or moves a statement or a function.
  void edit(Lines& lines);
  /// Adds `hot_mark` to a function's header, or removes it.
  void toggle_hot_mark(Lines& lines);

private:
  Line line(const std::string& text) { return {++ids_, text + line_end_}; }
  Line header();
  Line statement();
  Lines function();
  void edit_statement(Lines& lines);
  void edit_function(Lines& lines);

  std::mt19937 random_;
  std::string line_end_;
  int ids_ = 0;
};

std::string render(const Lines& lines);
std::optional<std::size_t> row_of(const Lines& lines, int id);

/// Returns whether line `id` exists and contains `flawed_word`.
bool is_flawed(const Lines& lines, int id);
/// Returns whether line `id` is flawed and in a function with `hot_mark`.
bool is_reported_by_linter(const Lines& lines, int id);

/// Returns a line's text after its fix.
std::string with_fix(std::string text);
/// Returns a line's text as the formatter wants it, with a space before its semicolon. The author writes none, so the
/// formatter would change every statement that has not been fixed.
std::string with_formatting(std::string text);
/// Returns a line's text as it was before it was fixed and formatted.
std::string without_fix(std::string text);

/// Returns whether line `id`, or a line equal to it, was edited, moved, added or deleted. If not, there is no reason to
/// refuse its fix.
bool is_disturbed(const Lines& before, const Lines& after, int id);

/// Returns whether the line at `row` has replaced line `id` in a way that no comparison of the texts can detect. Either
/// an equal line was moved or copied into its function, or a new line that looks like an edit was written where it was
/// deleted.
bool is_undetectable_replacement(const Lines& before, const Lines& after, int id, std::size_t row);

}  // namespace fixwright::test
