#pragma once

#include <map>
#include <optional>
#include <string>
#include <unordered_map>

#include "core/model/finding.hpp"
#include "core/workspace/repo_state.hpp"

namespace fixwright {

/// Maps a file's path at a base commit to its current path.
using RenamedFiles = std::unordered_map<std::string, std::string>;

/// The lines that were added or edited since a base commit. Each file is diffed once, when it is first asked about.
///
/// If the base has the lines `a b c d` and the file has `a B d`, then a finding on `B` overlaps. A finding on `d` does
/// not, although the line before it was deleted. In a file that the base lacks, every finding overlaps.
class ChangedLines {
public:
  ChangedLines(const RepoState& state, ObjectId base, const RenamedFiles& renames);

  /// `place` must be resolved. A place with no line stands for its whole file.
  bool overlap(const Place& place);

private:
  /// Returns nothing if the base does not have the file.
  const std::optional<Change>& change_back_to_base(const Place& place);

  const RepoState& state_;
  ObjectId base_;
  std::unordered_map<std::string, std::string> paths_at_base_;
  /// The key is the path and the text's id.
  std::map<std::pair<std::string, std::string>, std::optional<Change>> changes_;
};

/// Returns whether `change` replaces or deletes any of the text in `range`. An insertion there does not count.
bool replaces_text_in(const Change& change, Range range);

}  // namespace fixwright
