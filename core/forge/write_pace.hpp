#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <stop_token>
#include <vector>

#include "core/state/state_directory.hpp"

namespace fixwright {

/// Rate-limits a work tree's writes to GitHub, across runs: one at a time, a second apart, and 500 an hour.
class WritePace {
public:
  /// Throws if another process is writing.
  explicit WritePace(const StateDirectory& directory);

  /// Throws `Error` if this many more writes would exceed the hourly limit.
  void require_room(std::size_t writes) const;
  /// Waits out the gap and calls `request`, which counts even if it fails. Throws `Error` if stopped before the call.
  void write(const std::function<void()>& request, const std::stop_token& stop);

private:
  void note_write();

  const StateDirectory& directory_;
  std::optional<FileLock> lock_;
  std::vector<std::int64_t> times_ms_;  ///< When the last hour's writes ended, oldest first.
};

}  // namespace fixwright
