#pragma once

#include <map>

#include "core/locate/catalog.hpp"
#include "core/tracking/applied_fixes.hpp"
#include "core/tracking/place_follower.hpp"

namespace fixwright {

/// Locates findings and their edits in the working files, with lines and columns counted as an output format requires.
class WorkingPlaces {
public:
  /// Lines and columns start at 1, and the end is exclusive.
  struct Span {
    Position begin;
    Position end;
  };
  struct Edit {
    Span span;
    std::string text;
  };
  using Edits = std::vector<std::pair<std::string, std::vector<Edit>>>;

  WorkingPlaces(const RepoState& state, const Catalog& catalog, Counting counting)
      : state_(state), catalog_(catalog), counting_(counting) {}

  /// Returns nothing if the place has no line, or its file is not in the work tree.
  std::optional<Span> span_of(const Place& place);
  /// Returns the option's edits by path. The result is empty unless all of them are UTF-8 edits of existing files that
  /// apply to the working text.
  Edits edits_of(const Option& option);

private:
  PlaceFollower* follower(const std::string& path);

  const RepoState& state_;
  const Catalog& catalog_;
  Counting counting_;
  std::optional<AppliedFixes> applied_fixes_;
  std::map<std::string, PlaceFollower> followers_;
};

}  // namespace fixwright
