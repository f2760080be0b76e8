#pragma once

#include <functional>
#include <optional>
#include <string>

#include "core/config/setting.hpp"

namespace fixwright {

/// Parses TOML and calls `use` with the root table, which is valid only during that call. Bad syntax throws an `Error`
/// with `name` and the line.
void read_toml(const std::string& bytes, const std::string& name, const std::function<void(const Setting&)>& use);

/// Parses another tool's TOML file. Returns nothing if it is not valid.
std::optional<Document> try_parse_toml(const std::string& bytes);

/// Returns the text as a quoted TOML string.
std::string toml_string(std::string_view text);

}  // namespace fixwright
