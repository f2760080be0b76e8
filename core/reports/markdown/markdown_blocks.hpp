#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "core/base/strings.hpp"

namespace fixwright {

/// A top-level block of a Markdown text, or one item of a top-level list, with all that it holds.
struct MarkdownBlock {
  enum class Kind : std::uint8_t { heading, item, other };

  struct Fence {
    std::string language;
    std::string text;
    std::size_t after = 0;  ///< How many of the block's `lines` stand before it.
    std::size_t line = 0;
    bool closed = true;
  };

  Kind kind = Kind::other;
  int level = 0;  ///< A paragraph that is all bold is a heading of level 7.
  /// Its prose. Code keeps its backticks, a bold word gets brackets if it is a severity, and a link to a line becomes
  /// code.
  Strings lines;
  std::vector<Fence> fences;
  std::string_view source;  ///< Up to the next block.
};

std::vector<MarkdownBlock> markdown_blocks(std::string_view text);

}  // namespace fixwright
