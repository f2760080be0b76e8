#pragma once

#include <stop_token>
#include <string>

#include "core/git/repository.hpp"
#include "core/model/refusal.hpp"
#include "core/system/file_lock.hpp"

namespace fixwright {

/// The private copy of a work tree's shared directories, such as node_modules. Scratch checkouts get their files from
/// it, so nothing that a command writes there reaches the user's. It is kept between runs.
class SharedCopy {
public:
  explicit SharedCopy(const Repository& real) : real_(real) {}

  /// Makes the copy equal to the directories among `SharedFiles::all`, whichever side has changed. Files are compared
  /// by size and time. Throws if it is stopped, and the next call then goes on from there.
  void update(const Strings& shared, const ShowActivity& show, const std::stop_token& stop) const;

  /// Returns where the copy of the shared directory `path` is.
  std::string directory_of(const std::string& path) const;
  /// Returns a text that changes whenever an update changes the copy of `path`.
  std::string version_of(const std::string& path) const;
  /// Keeps other threads and processes from updating the copy.
  FileLock lock_for_reading() const;

private:
  std::string slot() const;

  const Repository& real_;
};

/// Returns whether a directory of this name holds a tool's cache. Caches are not shared. They are keyed by path or
/// time, so one tree would get results that belong to the other.
bool is_tool_cache(std::string_view name);

}  // namespace fixwright
