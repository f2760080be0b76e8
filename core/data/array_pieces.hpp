#pragma once

#include <functional>
#include <string_view>
#include <vector>

#include "core/data/node.hpp"

namespace fixwright {

/// Parses a large, indented JSON array of objects a piece at a time, the next on another thread while `use` has the
/// last. Small pieces stay in the processor's cache, and their memory is used again.
///
/// `use` gets a piece's items and the number of pieces, and may stop the reading with false. The result is true only
/// if all of the text was such an array and was used.
bool for_each_piece(std::string_view json, const std::function<bool(const std::vector<Node>&, std::size_t)>& use);

}  // namespace fixwright
