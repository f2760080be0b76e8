#pragma once

#include "core/base/digest.hpp"
#include "core/git/git.hpp"

// mypy and other tools take a file for unchanged if its size and its second of modification are the same. These
// functions keep two versions of a file in a scratch checkout from agreeing in both.
//
// Each call records the versions that are in the checkout, in a file that outlasts the run. A version that could be
// mistaken for an earlier one moves to the next second:
//
//     written at   content   gets the time
//     10.1         n = 1     10.1
//     10.4         n = 22    10.4             The size differs.
//     10.6         n = 3     11.0
//     10.8         n = 444   just after 11.0  A file's time never goes back.
//
// A time only ever moves forward, because make and cargo would not rebuild from a file that is older than their output.
namespace fixwright {

/// Separates the versions of all tracked files, those of submodules included, and keeps the index up to date.
void separate_all_versions(const Git& scratch, HashKind hash_kind);

/// Separates the versions of `paths`, which must be the only files that were written since the last call. The index is
/// not refreshed, so this suits a caller that goes on to run `git commit`.
void separate_versions_of(const Git& scratch, const Strings& paths);

/// Returns whether the index, every tracked file and every directory with one exist and have not changed after
/// `time_ns`. In a large repository this takes a fraction of the time that git needs to restore the files.
bool is_unchanged_since(const Git& scratch, HashKind hash_kind, std::int64_t time_ns);

}  // namespace fixwright
