#include "core/tracking/place_follower.hpp"

namespace fixwright {

Range PlaceFollower::range_of(const Place& place) {
  if (place.line == 0) return lines_.line(0);
  auto change = changes_.find(place.text.id());
  if (change == changes_.end())
    change = changes_.emplace(place.text.id(), diff(place.text, lines_.text(), Granularity::words)).first;
  return change->second.follow(place.range);
}

std::size_t PlaceFollower::line_of(const Place& place) {
  if (place.line == 0 || !place.resolved) return place.line;
  const auto range = range_of(place);
  return changes_.at(place.text.id()).empty() ? place.line : lines_.position(range.begin).line + 1;
}

}  // namespace fixwright
