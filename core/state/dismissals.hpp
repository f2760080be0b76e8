#pragma once

#include <functional>
#include <string>
#include <vector>

#include "core/state/state_directory.hpp"
#include "core/text/text.hpp"

namespace fixwright {

inline constexpr std::string_view dismissals_file = "dismissals.json";

/// A finding that the user has hidden. It names a spot in the code, so that it outlasts the report.
struct Dismissal {
  std::string id;
  std::string tool;
  std::string rule;
  std::string title;
  std::string path;
  std::string text;  ///< The id of the text that `range` is in.
  Range range;
  std::string reason;

  bool operator==(const Dismissal&) const = default;
};

using Dismissals = std::vector<Dismissal>;

Dismissals load_dismissals(const StateDirectory& directory);
void update_dismissals(const StateDirectory& directory, const std::function<void(Dismissals&)>& edit);

}  // namespace fixwright
