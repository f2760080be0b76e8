#pragma once

#include <string>
#include <string_view>

#include "core/data/node.hpp"

namespace fixwright {

/// Parses another tool's settings as TOML, INI, JSON or YAML, whichever the file's name calls for. An INI file becomes
/// an object of sections, whose values are strings. A text that cannot be parsed gives null.
Document parse_settings(std::string_view name, const std::string& text);

}  // namespace fixwright
