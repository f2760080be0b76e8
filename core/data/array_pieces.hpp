#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "core/data/node.hpp"

namespace fixwright {

/// Cuts a large, indented JSON array of objects into runs of items, each small enough for the processor's cache.
/// Gives none for any other text. The cuts are guessed from the indentation, and are right only if every piece parses.
std::vector<std::string_view> array_pieces(std::string_view json);

/// The piece as an array of its own.
std::optional<Document> parse_piece(std::string_view piece);

}  // namespace fixwright
