#include "core/base/error.hpp"
#include "tests/fuzz/fuzzing.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  try {
    fixwright::fuzz::try_input({reinterpret_cast<const char*>(data), size});
  } catch (const fixwright::Error& error) {
    fixwright::fuzz::require(*error.what() != '\0');
  }
  return 0;
}
