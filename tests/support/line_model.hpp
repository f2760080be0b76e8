#pragma once

#include <optional>
#include <random>
#include <string>
#include <vector>

namespace fixwright::test {

/// A line that keeps its identity through edits, which its text cannot show.
struct Line {
  int id;
  std::string text;
  int moves = 0;  ///< On its own.
  int rides = 0;  ///< With its function.
};
using Lines = std::vector<Line>;

/// Every statement has the first word, and its fix makes it the second.
inline const std::string flaw = "slow";
inline const std::string cure = "fast";

/// Writes and edits files of functions whose statements are mostly twins or near twins of each other.
class Author {
public:
  explicit Author(unsigned seed) : random_(seed), line_end_(seed % 3 == 0 ? "\r\n" : "\n") {}

  std::size_t below(std::size_t limit) { return random_() % limit; }
  Lines file();
  /// Rewords, inserts, deletes, copies or moves a statement or a function.
  void edit(Lines& lines);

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

/// Whether line `id` or a twin of it was edited, moved, added or deleted. If not, refusing its fix is needless.
bool is_disturbed(const Lines& before, const Lines& after, int id);

/// Whether the line at `row` has taken the place of line `id` so that the texts cannot show it: an equal line was
/// moved or copied into its function, or a new line was written where it was deleted, as an edit of it would be.
bool stands_in(const Lines& before, const Lines& after, int id, std::size_t row);

}  // namespace fixwright::test
