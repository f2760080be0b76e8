#pragma once

#include <cstdint>
#include <string>

namespace fixwright {

/// Since the Unix epoch, as file times count.
std::int64_t now_ns();
inline std::int64_t now_ms() {
  return now_ns() / 1'000'000;
}

/// Such as 2026-03-02T10:04:00.000Z.
std::string now_iso8601();

/// For measuring how long something takes.
double steady_seconds();
void sleep_ms(int milliseconds);

}  // namespace fixwright
