#pragma once

#include <map>

#include "core/locate/catalog.hpp"
#include "core/tracking/applied_fixes.hpp"
#include "core/tracking/place_follower.hpp"

namespace fixwright {

/// Where findings and their edits are in the working files, counted as one format counts.
class WorkingPlaces {
public:
  /// From 1. The end is exclusive.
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

  /// Empty unless it is on a line of a working file.
  std::optional<Span> span_of(const Place& place);
  /// By path; none unless all fit, and are plain edits of text.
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
