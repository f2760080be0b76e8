#pragma once

#include <string>

#include "core/base/strings.hpp"
#include "core/data/node.hpp"

namespace fixwright {

/// Returns a JSON array of the text's documents. Scalars keep their spelling, so `007` and `1.10` become strings.
/// Throws for bad syntax, with the line, and when the limit on nesting or on alias expansion is exceeded.
std::string yaml_to_json(const std::string& yaml);

/// Returns block-style YAML that every parser reads back as the same value.
std::string to_yaml(Node value);

/// Returns the line, from 1, of the key at `path` in YAML or JSON text, for error messages. If the key is missing,
/// returns the line of its nearest parent.
int line_of_key(const std::string& text, const Strings& path);

}  // namespace fixwright
