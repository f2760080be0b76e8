#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "core/text/matching.hpp"

namespace fixwright {

/// Tells which line of one text is which line of a later one, where lines look alike. The shortest diff cannot: when
/// two functions change places, it keeps their equal bodies and swaps their names.
class LookAlikes {
public:
  LookAlikes(const std::vector<std::string_view>& before, const std::vector<std::string_view>& after);

  /// The lines that are the same beyond doubt, but for the blanks around them.
  const std::vector<Match>& matches() const { return matches_; }

  /// Whether the two unmatched lines can be one line that was edited: neither is a moved line or a copy, and neither
  /// has a likelier partner. `parts` are the old and new lines that were joined or split with them, and so no rivals.
  bool is_edit(Match pair, std::span<const Match> parts) const;

private:
  /// A line without a match.
  struct Loose {
    std::size_t line;
    std::size_t gap;                 ///< How many matches come before it.
    std::vector<std::size_t> words;  ///< Hashed and sorted.
  };
  struct Side {
    std::vector<std::size_t> kinds;  ///< For each line; equal for twins.
    std::vector<std::size_t> headings;
    std::vector<std::size_t> count;  ///< For each kind.
    std::vector<std::size_t> unmatched;
    std::vector<Loose> loose;
  };

  bool is_landmark(std::size_t kind) const { return before_.count[kind] == 1 && after_.count[kind] == 1; }
  bool has_moved(std::size_t kind) const { return is_landmark(kind) && before_.unmatched[kind] == 1; }
  void count_unmatched();
  void drop_strays();
  std::vector<bool> travellers() const;
  void drop_doubtful_twins();
  bool keeps_its_row(Match pair, std::size_t gap) const;

  Side before_;
  Side after_;
  std::vector<Match> matches_;
};

}  // namespace fixwright
