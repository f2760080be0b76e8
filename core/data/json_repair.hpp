#pragma once

#include <string>

namespace fixwright {

/// Strict JSON for text that the fast parser refused: comments, trailing commas, NaN, huge numbers and lone
/// surrogates are let through. Otherwise throws with the line, the column and the cause. `first_line` is the line on
/// which `json` starts.
std::string repaired_json(const std::string& json, std::size_t first_line);

}  // namespace fixwright
