#pragma once

#include <optional>
#include <string>
#include <unordered_set>

#include "core/base/hint.hpp"
#include "core/git/listing.hpp"
#include "core/git/repository.hpp"

// These functions query the commit history.
namespace fixwright {

/// Returns the commit that `revision` names, or nothing if git does not know it.
std::optional<ObjectId> resolve_commit(const Git& git, const std::string& revision);

/// Returns the members of `commits` that are `tip` or its ancestors. A commit that no longer exists is omitted.
std::unordered_set<ObjectId> in_history(const Git& git, const Strings& commits, const ObjectId& tip);

/// Returns the subjects of the latest commits, newest first. Merges and commits with the given trailer are skipped.
Strings recent_subjects(const Git& git, std::string_view except_with_trailer);

/// Returns the latest `limit` commits that changed `path`, newest first.
Strings commits_touching(const Git& git, const std::string& path, int limit);

/// Returns the commits that the messages in `since..tip` name as reverted, in the wording of `git revert`. A
/// revert that has been reverted itself does not count.
Strings reverted_commits(const Git& git, const ObjectId& since, const ObjectId& tip);

/// Returns the merge base of HEAD and `revision`. Throws an error that carries `hint` if git does not know the
/// revision, if the two histories are unrelated, or if the clone is too shallow to find the merge base.
ObjectId fork_point(const Git& git, const std::string& revision, Hint::Kind hint);

/// Returns the untracked files, and the files that differ between the work tree and the merge base of HEAD and
/// `revision`. If there is no merge base, the work tree is compared with `revision` itself.
Strings files_changed_since(const Git& git, const std::string& revision);

/// Returns whether the object database still holds `blobs` and every object of `commits`, which `git gc` may prune
/// while no ref points to them. `commits` is a chain on top of `base` that makes `changes` to it.
bool has_objects(const Git& git, const ObjectId& base, const Strings& commits, const EntryChanges& changes,
                 const Strings& blobs);

}  // namespace fixwright
