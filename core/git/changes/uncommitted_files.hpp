#pragma once

#include <string>
#include <unordered_map>
#include <unordered_set>

#include "core/git/listing.hpp"

// These functions tell which files hold work that is not committed.
namespace fixwright {

/// Returns the files that are modified, staged, deleted or untracked. Ignored files are left out.
Strings list_uncommitted_files(const Repository& repository);

/// Returns those of `paths` that git ignores. A tracked file is never ignored.
std::unordered_set<std::string> ignored_among(const Repository& repository, const Strings& paths);

/// Returns the entries in which the index differs from `commit`, which may be empty before the first commit. A file
/// that was only announced with `git add -N` is not staged.
EntryChanges staged_changes(const Repository& repository, const ObjectId& commit);

/// Maps the path in `commit` of each file whose renaming is staged to its path in the index.
std::unordered_map<std::string, std::string> staged_renames(const Repository& repository, const ObjectId& commit);

/// Returns the parents that a commit would get now: none before the first commit, and several during a merge.
Strings next_parents(const Repository& repository, const Head& head);

}  // namespace fixwright
