#pragma once

#include <string_view>
#include <vector>

namespace fixwright {

/// A pair of items that correspond, as indexes into the old list and the new list.
struct Match {
  std::size_t before;
  std::size_t after;
};

/// Returns whether `second` comes right after `first` in both lists.
inline bool are_adjacent(Match first, Match second) {
  return first.before + 1 == second.before && first.after + 1 == second.after;
}

/// Returns, in order, the pairs of equal items that every shortest edit script keeps.
///
/// An ordinary diff picks one script of many. When a line is doubled, the diff cannot know which copy is the old one,
/// and a fix that followed its choice could land on the wrong line. So neither copy is matched here:
///
///     before    a b c
///     after     a b b c
///     matches   {0, 0} for a, and {2, 3} for c
///
/// Lists that differ too much for one search are first split at items that each list has exactly once.
std::vector<Match> certain_matches(const std::vector<std::string_view>& before,
                                   const std::vector<std::string_view>& after);

}  // namespace fixwright
