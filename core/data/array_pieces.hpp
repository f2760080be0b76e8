#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "core/data/node.hpp"

namespace fixwright {

/// Splits a large, indented JSON array of objects into runs of items, each small enough for the processor's cache.
/// Returns no pieces for any other text. The boundaries are guessed from the indentation, so the caller must treat them
/// as right only if every piece parses.
std::vector<std::string_view> array_pieces(std::string_view json);

/// Parses the piece as an array of its own.
std::optional<Document> parse_piece(std::string_view piece);

}  // namespace fixwright
