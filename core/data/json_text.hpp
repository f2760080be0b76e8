#pragma once

#include <string>
#include <string_view>

#include "core/base/strings.hpp"

// Edits JSON as text, for files whose layout must be kept.
namespace fixwright {

/// Returns `json`, which must be valid, with the member at `path` set to `value`. Missing objects along the path are
/// created. No other byte changes, and the new text uses the indentation and the line ends around it. Throws if the
/// path leads through a value that is neither an object nor null.
std::string with_member(std::string json, const Strings& path, const std::string& value);

}  // namespace fixwright
