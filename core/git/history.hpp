#pragma once

#include <optional>
#include <string>
#include <unordered_map>
#include <unordered_set>

#include "core/base/hint.hpp"
#include "core/git/listing.hpp"
#include "core/git/repository.hpp"

// Questions about past commits.
namespace fixwright {

std::optional<ObjectId> resolve_commit(const Git& git, const std::string& revision);

/// Those of `commits` that `tip` descends from, itself included. Commits that no longer exist are not among them.
std::unordered_set<ObjectId> in_history(const Git& git, const Strings& commits, const ObjectId& tip);

/// The subjects of the latest commits that people wrote, newest first.
Strings recent_subjects(const Git& git, std::string_view except_with_trailer);

/// The latest commits that touched `path`, newest first.
Strings commits_touching(const Git& git, const std::string& path, int limit);

/// The commits that `git revert` says it took back, in messages after `since` up to `tip`.
Strings reverted_commits(const Git& git, const ObjectId& since, const ObjectId& tip);

/// Where HEAD's history left `revision`; empty if they have nothing in common. Throws, with `mend`, if git does not
/// know the revision or the clone is too shallow to tell.
std::optional<ObjectId> fork_point(const Git& git, const std::string& revision, Hint::Kind mend);

/// For each file of `commit` that has another name in the work tree, that name.
std::unordered_map<std::string, std::string> renames_since(const Git& git, const ObjectId& commit);

/// Files that differ between the work tree and the point where HEAD's history left `revision`, and untracked ones.
Strings files_changed_since(const Git& git, const std::string& revision);

/// Whether all objects of `commits`, which follow `base` and make `changes` to it, and all `blobs` are there.
bool has_objects(const Git& git, const ObjectId& base, const Strings& commits, const EntryChanges& changes,
                 const Strings& blobs);

}  // namespace fixwright
