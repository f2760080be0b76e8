#pragma once

#include <cstdint>
#include <string_view>

namespace fixwright {

/// Describes the allowed values of `jobs`, for error messages. Each job needs a thread and a whole checkout, so a typo
/// must not ask for thousands.
inline constexpr std::string_view allowed_job_counts = "a whole number from 1 to 256";

inline bool is_job_count(std::int64_t count) {
  return count >= 1 && count <= 256;
}

}  // namespace fixwright
