#include "core/forge/write_pace.hpp"

#include <algorithm>

#include "core/base/clock.hpp"
#include "core/base/error.hpp"

namespace fixwright {
namespace {

constexpr std::string_view writes_file = "forge-writes";
constexpr std::string_view writes_lock = "forge-lock";
constexpr std::size_t writes_an_hour = 500;
constexpr std::int64_t gap_ms = 1000;
constexpr std::int64_t minute_ms = 60'000;
constexpr std::int64_t hour_ms = 60 * minute_ms;

}  // namespace

WritePace::WritePace(const StateDirectory& directory) : directory_(directory) {
  if (!directory.writable()) return;
  directory.append(writes_lock, "");
  lock_ = FileLock::try_take(directory.path(writes_lock));
  if (!lock_) fail("another fixwright is answering threads from this work tree. Wait for it to end.");
  const auto now = now_ms();
  for (const auto& line : split_copies(directory.read(writes_file).value_or(""), '\n')) {
    // A time in the future means that the clock was set back, and counts as now.
    if (const auto time = parse_integer(line).value_or(0); time > now - hour_ms)
      times_ms_.push_back(std::min(time, now));
  }
  std::ranges::sort(times_ms_);
}

void WritePace::require_room(std::size_t writes) const {
  if (times_ms_.size() + writes <= writes_an_hour) return;
  const auto wait_ms = times_ms_[times_ms_.size() + writes - writes_an_hour - 1] + hour_ms - now_ms();
  if (wait_ms > 0) {
    fail("GitHub allows {} writes an hour, and they are used up. Run this again in {}.", writes_an_hour,
         counted(static_cast<std::size_t>(wait_ms / minute_ms) + 1, "minute"));
  }
}

void WritePace::note_write() {
  times_ms_.push_back(now_ms());
  std::string lines;
  for (const auto time : times_ms_) lines += fmt::format("{}\n", time);
  directory_.write(writes_file, lines);
}

void WritePace::write(const std::function<void()>& request, const std::stop_token& stop) {
  if (!times_ms_.empty())
    sleep_ms(static_cast<int>(std::clamp<std::int64_t>(times_ms_.back() + gap_ms + 1 - now_ms(), 0, gap_ms)));
  if (stop.stop_requested()) fail("the run was cancelled.");
  try {
    request();
  } catch (const Error&) {
    note_write();
    throw;
  }
  note_write();
}

}  // namespace fixwright
