#pragma once

#include <cstdint>
#include <string>

namespace fixwright {

inline constexpr std::int64_t day_ns = std::int64_t{24} * 3600 * 1'000'000'000;

/// Returns the time since the Unix epoch, which can be compared with file times.
std::int64_t now_ns();
inline std::int64_t now_ms() {
  return now_ns() / 1'000'000;
}

/// Returns the time in UTC, such as "2026-03-02T10:04:00.000Z".
std::string now_iso8601();

/// Reads a monotonic clock, for measuring durations.
double steady_seconds();
void sleep_ms(int milliseconds);

}  // namespace fixwright
