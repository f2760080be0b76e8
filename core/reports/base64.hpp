#pragma once

#include <string>
#include <string_view>

namespace fixwright {

/// Decodes Base64, ignoring padding, spaces and line breaks. Throws on any other character outside the alphabet.
std::string from_base64(std::string_view text);

}  // namespace fixwright
