#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "core/text/function_bounds.hpp"
#include "core/text/matching.hpp"

namespace fixwright {

/// Decides which line of an old text is which line of a new text, where many lines are equal or similar.
///
/// The shortest diff cannot decide that. When two functions change places, it keeps their equal bodies and swaps their
/// names, so a fix for `slow;` in `a` would land in `b`:
///
///     before   after    shortest diff   LookAlikes
///     a {      b {      replaced        no match
///     slow;    slow;    kept            no match
///     }        }        kept            no match
///     b {      a {      replaced        no match
///     slow;    slow;    kept            no match
///     }        }        kept            no match
///
/// The class starts from `certain_matches` and drops each match that its surroundings make doubtful. It relies on
/// unique lines, which each text has exactly once, such as `a {`. A unique line without a match has moved. A paragraph
/// is a run of non-empty lines.
class LookAlikes {
public:
  /// The lines must outlive this object.
  LookAlikes(const std::vector<std::string_view>& before, const std::vector<std::string_view>& after);

  /// Returns the pairs of lines that are certainly the same line. Leading and trailing white space is ignored.
  const std::vector<Match>& matches() const { return matches_; }

  /// Returns whether the two unmatched lines of `pair` can be one line that was edited: neither is a moved line or a
  /// copy, neither is more similar to another line, and both are in one function. `related` holds the pairs that come
  /// from splitting or joining these two lines, which do not count as other lines.
  bool is_edit(Match pair, std::span<const Match> related) const;

private:
  struct UnmatchedLine {
    std::size_t line;
    std::size_t gap;                 ///< The number of matches before this line.
    std::vector<std::size_t> words;  ///< The hashes of the line's words, sorted.
  };
  /// One of the two texts. A "content" is a number that stands for a line's trimmed text, so equal lines share one.
  struct Side {
    std::vector<std::size_t> contents;          ///< By line.
    std::vector<std::size_t> paragraph_starts;  ///< By line.
    std::vector<std::size_t> count;             ///< By content: the number of lines that have it.
    std::vector<std::size_t> unmatched_count;   ///< By content: the number of those lines that have no match.
    std::vector<UnmatchedLine> unmatched_lines;
  };

  bool is_unique(std::size_t content) const { return before_.count[content] == 1 && after_.count[content] == 1; }
  bool has_moved(std::size_t content) const { return is_unique(content) && before_.unmatched_count[content] == 1; }
  void count_unmatched();
  void drop_matches_across_paragraphs();
  std::vector<bool> contents_near_moved_unique_lines() const;
  void drop_ambiguous_repeats();
  void collect_unmatched_lines(const std::vector<std::string_view>& lines, Side& side, std::size_t Match::*index);
  bool keeps_its_row(Match pair, std::size_t gap) const;

  FunctionBounds functions_;
  Side before_;
  Side after_;
  std::vector<Match> matches_;
};

}  // namespace fixwright
