#pragma once

#include <string_view>
#include <unordered_map>
#include <vector>

#include "core/text/matching.hpp"

namespace fixwright {

/// Tells whether a line of an old text and a line of a new text are in the same function. A diff keeps any line that a
/// new function happens to share with a changed one nearby, but a fix for one of the two must not land in the other:
///
///     before          after
///     void a() {      void a() {
///       slow();         fast();
///     }               }
///                     void b() {
///                       slow();       This is not the line that `a` had.
///                     }
class FunctionBounds {
public:
  /// The arguments are all the lines of the two texts, with their line ends. They must outlive this object.
  FunctionBounds(const std::vector<std::string_view>& before, const std::vector<std::string_view>& after)
      : before_{before}, after_{after} {}

  /// A function that was renamed is still the same. A line outside any function agrees with every other line.
  bool are_in_one_function(Match pair) const;
  /// Drops the matches between lines of different functions.
  void drop_crossing(std::vector<Match>& matches) const;

private:
  /// One of the two texts.
  struct Side {
    std::string_view text() const;
    std::string_view function_at(std::size_t line) const;
    std::size_t mentions_of(std::string_view name) const;

    const std::vector<std::string_view>& lines;
    mutable std::unordered_map<std::string_view, std::size_t> mentions;  ///< It is filled when first needed.
  };

  Side before_;
  Side after_;
};

}  // namespace fixwright
