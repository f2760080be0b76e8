#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <stop_token>
#include <vector>

#include "core/state/state_directory.hpp"

namespace fixwright {

/// Keeps a work tree's writes within what GitHub asks for, across runs: one at a time, a second apart, 500 an hour.
class WritePace {
public:
  /// Throws if another process is writing.
  explicit WritePace(const StateDirectory& directory);

  /// Throws `Error` unless this hour has room for so many more.
  void require_room(std::size_t writes) const;
  /// Waits its turn, and counts the write whatever comes of it. Throws `Error` if it is stopped first.
  void write(const std::function<void()>& request, const std::stop_token& stop);

private:
  void note_write();

  const StateDirectory& directory_;
  std::optional<FileLock> lock_;
  std::vector<std::int64_t> times_ms_;  ///< When the last hour's writes ended, oldest first.
};

}  // namespace fixwright
