#pragma once

#include <string>
#include <vector>

#include "core/data/node.hpp"

namespace fixwright {

/// The JSON, YAML or XML values in a file. There are several in JSON Lines, in the concatenated output of several runs,
/// and in YAML with several documents.
struct ParsedValues {
  Document document;
  std::vector<Node> roots;
};

/// Converts UTF-8, UTF-16 or UTF-32 to UTF-8 without a BOM. If the text has only CR line ends, they become LF.
std::string decoded(std::string bytes);

/// Returns the text of a TOML file as UTF-8 with LF line ends. If the file starts with a Markdown fence, the fence is
/// removed.
std::string saved_toml(std::string bytes);

/// Parses a file in any of the forms in which people and tools save one: with a BOM, as UTF-16, in Markdown fences, or
/// among banner lines. An error names the position and the cause, and the caller must add the file's name.
ParsedValues parse_saved(std::string bytes);

}  // namespace fixwright
