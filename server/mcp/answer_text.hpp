#pragma once

#include <string>

#include "protocol/connection.hpp"

namespace fixwright::mcp {

using protocol::Json;

/// Some clients cut the middle out of an answer that is not much longer than this.
inline constexpr std::size_t max_answer_size = 8000;

/// Returns JSON text without white space. Bytes that are not UTF-8 are replaced.
std::string compact(const Json& value);

/// Returns the answer as JSON text of at most `max_answer_size` bytes. If it has to, it shortens long strings, which
/// then end with an ellipsis, and long lists. For a list `x`, the new member `x_omitted` counts the missing items.
std::string answer_text(const Json& answer);

}  // namespace fixwright::mcp
