#pragma once

#include <string>
#include <vector>

#include "core/data/node.hpp"

namespace fixwright {

/// The JSON or YAML values in a file: several for JSON lines, joined runs or several YAML documents.
struct Values {
  Document document;
  std::vector<Node> roots;
};

/// UTF-8 without a BOM, from UTF-8, UTF-16 or UTF-32. Where CR alone ends the lines, it becomes LF.
std::string decoded(std::string bytes);

/// The text of a TOML file, whatever its encoding and line ends, and out of its Markdown fence.
std::string saved_toml(std::string bytes);

/// Reads a file as people and tools save it: with a BOM, as UTF-16, in Markdown fences, among banner lines.
/// Throws with the place and the cause, and leaves it to the caller to name the file.
Values parse_saved(std::string bytes);

}  // namespace fixwright
