#pragma once

#include <string>

#include "core/base/strings.hpp"
#include "core/data/node.hpp"

namespace fixwright {

/// A JSON array of the text's documents. Scalars keep their spelling: `007` and `1.10` are strings.
/// Throws with the line for bad syntax, and past the limits on nesting and alias expansion.
std::string yaml_to_json(const std::string& yaml);

/// Block-style YAML that every parser reads back as the same value.
std::string to_yaml(Node value);

/// The line of the key at `path` in YAML or JSON text, from 1, or of its nearest parent. For error messages.
int line_of_key(const std::string& text, const Strings& path);

}  // namespace fixwright
