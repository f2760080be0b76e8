#pragma once

#include <map>
#include <string>

#include "core/model/finding.hpp"
#include "core/text/line_index.hpp"

namespace fixwright {

/// Finds where findings' places are in the current text of one file, for display. Unlike `Tracker`, it uses only a
/// diff and always gives an answer, so its results must not be used to edit.
class PlaceFollower {
public:
  explicit PlaceFollower(Text now, Counting counting = {}) : lines_(std::move(now), counting) {}

  const LineIndex& lines() const { return lines_; }
  /// Returns the first line for a place that has no line.
  Range range_of(const Place& place);
  /// Returns the line, counted from 1, or 0 if the report names no line.
  std::size_t line_of(const Place& place);

private:
  LineIndex lines_;
  /// The diff to the current text from each text that a report saw, by that text's id.
  std::map<std::string, Change> changes_;
};

}  // namespace fixwright
