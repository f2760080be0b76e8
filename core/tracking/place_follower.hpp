#pragma once

#include <map>
#include <string>

#include "core/model/finding.hpp"
#include "core/text/line_index.hpp"

namespace fixwright {

/// Shows where the places of one file are in its text as it is now.
class PlaceFollower {
public:
  explicit PlaceFollower(Text now, Counting counting = {}) : lines_(std::move(now), counting) {}

  const LineIndex& lines() const { return lines_; }
  Range range_of(const Place& place);
  /// From 1; 0 if the report names no line.
  std::size_t line_of(const Place& place);

private:
  LineIndex lines_;
  std::map<std::string, Change> changes_;  ///< By the id of the text that a report saw.
};

}  // namespace fixwright
