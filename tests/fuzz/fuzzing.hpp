#pragma once

#include <cstdint>
#include <cstdlib>
#include <string_view>

namespace fixwright::fuzz {

/// Each target defines this. It may refuse its input by `Error`; any other way out is a fault.
void try_input(std::string_view input);

inline void require(bool condition) {
  if (!condition) std::abort();
}

}  // namespace fixwright::fuzz
