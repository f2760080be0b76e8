#pragma once

#include <map>
#include <set>

#include "core/run/stack/candidate.hpp"

namespace fixwright {

/// Tells which lines of one file a candidate's fixes wrote. Lines count from 1, in the file's text with the fixes.
class TouchedLines {
public:
  /// The candidate must change the file and not remove it.
  TouchedLines(const Candidate& candidate, const std::string& path);

  std::set<std::size_t> untouched_among(std::set<std::size_t> lines) const;
  /// Returns each task that is the only one to have written some line of `lines`.
  CommitUnit sole_authors_of(const std::set<std::size_t>& lines) const;
  /// Returns roughly the line at which a place in the file is now.
  std::size_t line_of(const Place& place) const;

private:
  /// Returns where a range of an earlier text is in the text to which the fixes apply.
  Range before_the_fixes(const Text& earlier, Range range) const;
  std::size_t line_at(std::size_t offset) const;
  /// Returns the lines that one part of the file's change has written.
  std::set<std::size_t> lines_written_by(std::size_t part) const;
  void note_author(const Task* task, Range edited);

  const FileChange& file_;
  std::vector<std::size_t> line_starts_;
  std::set<std::size_t> touched_;
  std::map<std::size_t, std::set<const Task*>> authors_;
  mutable std::map<std::string, Change> drift_;  ///< From each earlier text, by id, to the text before the fixes.
};

}  // namespace fixwright
