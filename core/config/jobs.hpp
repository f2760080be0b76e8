#pragma once

#include <cstdint>
#include <string_view>

namespace fixwright {

/// Each job is a thread and a whole checkout, so a slip of the finger must not ask for thousands.
inline constexpr std::string_view job_counts = "a whole number from 1 to 256";

inline bool is_job_count(std::int64_t count) {
  return count >= 1 && count <= 256;
}

}  // namespace fixwright
