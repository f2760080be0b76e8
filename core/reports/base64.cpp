#include "core/reports/base64.hpp"

#include "core/base/error.hpp"
#include "core/base/strings.hpp"

namespace fixwright {

std::string from_base64(std::string_view text) {
  constexpr std::string_view digits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  std::string bytes;
  std::size_t pending = 0;
  unsigned bits = 0;
  for (const char c : text) {
    if (contains("=\r\n ", {&c, 1})) continue;
    const auto digit = digits.find(c);
    if (digit == std::string_view::npos) fail("its binary content is not Base64");
    pending = pending << 6U | digit;
    bits += 6;
    if (bits < 8) continue;
    bits -= 8;
    bytes += static_cast<char>(pending >> bits);
  }
  return bytes;
}

}  // namespace fixwright
