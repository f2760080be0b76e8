#pragma once

#include <string>
#include <string_view>

#include "core/base/strings.hpp"

// JSON as the text that someone wrote, for where its layout matters.
namespace fixwright {

/// `json`, which must be valid, with the member at `path` set to `value`. Missing objects on the way are made.
/// No other byte changes, and the new text follows the indentation and the line ends around it.
/// Throws if the path leads through something that is neither an object nor null.
std::string with_member(std::string json, const Strings& path, const std::string& value);

}  // namespace fixwright
