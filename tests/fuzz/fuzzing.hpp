#pragma once

#include <cstdint>
#include <cstdlib>
#include <string_view>

namespace fixwright::fuzz {

/// Each fuzz target defines this function. It may reject its input by throwing `Error`; any other exception or a crash
/// is a bug.
void try_input(std::string_view input);

inline void require(bool condition) {
  if (!condition) std::abort();
}

}  // namespace fixwright::fuzz
