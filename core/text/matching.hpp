#pragma once

#include <string_view>
#include <vector>

namespace fixwright {

struct Match {
  std::size_t before;
  std::size_t after;
};

/// The pairs of equal items that every shortest edit script keeps, in order.
///
/// An ordinary diff picks one script of many. When a line is doubled, it cannot know which copy is the old one, and a
/// fix that followed its pick could land on the wrong line. So neither copy is matched here.
std::vector<Match> certain_matches(const std::vector<std::string_view>& before,
                                   const std::vector<std::string_view>& after);

}  // namespace fixwright
