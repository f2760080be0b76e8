#pragma once

#include <optional>
#include <span>

#include "core/model/file_fix.hpp"

// An `Alignment` knows only the fixes of one baseline. A fix from a later scan is drift to it, and a diff cannot tell
// whether drift that borders on a fix has changed that fix. But the later fix's edits are known exactly, so replaying
// them can tell:
//
//     baseline of A     baseline of B     now      with A undone
//     import os         import sys        x = 1    import os
//     import sys        x = 1                      x = 1
//     x = 1
namespace fixwright {

/// A fix of one file, or the undo of one.
struct FileEvent {
  const FileFix* fix;
  bool is_undo = false;
};

/// Returns the change of `target` that undoes `fix`, or nothing if anything has changed its result.
///
/// `events` are in the order in which they happened. They include `fix`, and each undone fix before its undo. They need
/// not be complete or true, because a diff accounts for every difference from the texts that they are known to have
/// met.
std::optional<Change> withdraw_by_replay(const FileFix& fix, std::span<const FileEvent> events, const Text& target);

}  // namespace fixwright
