#pragma once

#include <map>
#include <unordered_map>

#include "core/run/schedule/task.hpp"
#include "core/tracking/applied_fixes.hpp"
#include "core/tracking/place_follower.hpp"

namespace fixwright {

/// Finds the commit of a branch that wrote the lines which a task fixes, so that `git rebase --autosquash` can fold the
/// fix into that commit.
class Fixups {
public:
  /// `base` is the commit that the branch started from.
  Fixups(const RepoState& state, ObjectId base, const Findings& findings);

  /// Returns a subject such as "fixup! feat: add the parser". Returns an empty string unless one commit of the branch
  /// wrote the lines of all the task's findings, and all the lines that its edits replace.
  std::string subject_for(const Task& task);

private:
  struct File {
    PlaceFollower follower;
    /// For each line of HEAD's text, the subject for a fixup of the commit that wrote it. It is null for an older line.
    std::vector<const std::string*> subjects;
  };

  File& blame(const std::string& path);

  const RepoState& state_;
  ObjectId base_;
  AppliedFixes applied_fixes_;
  std::unordered_map<ObjectId, std::string> subjects_;  ///< The subject for a fixup of each of the branch's commits.
  std::map<std::string, File> files_;
};

}  // namespace fixwright
