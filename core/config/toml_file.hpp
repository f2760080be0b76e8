#pragma once

#include <functional>
#include <string>

#include "core/config/setting.hpp"

namespace fixwright {

/// Parses TOML and hands its top table to `use`. Bad syntax throws with the name and the line.
void read_toml(const std::string& bytes, const std::string& name, const std::function<void(const Setting&)>& use);

/// The text as a TOML value.
std::string toml_string(std::string_view text);

}  // namespace fixwright
