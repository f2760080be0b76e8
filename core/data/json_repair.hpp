#pragma once

#include <string>

namespace fixwright {

/// Rewrites text that the fast parser refused as strict JSON. Comments, trailing commas, NaN, huge numbers and lone
/// surrogates are accepted. Any other error throws with the line, the column and the cause. `first_line` is the line of
/// the file on which `json` starts.
std::string repaired_json(const std::string& json, std::size_t first_line);

}  // namespace fixwright
