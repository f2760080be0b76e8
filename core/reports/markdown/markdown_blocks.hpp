#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "core/base/strings.hpp"

namespace fixwright {

/// A top-level block of a Markdown text, or one item of a top-level list, with everything nested in it.
struct MarkdownBlock {
  enum class Kind : std::uint8_t { heading, item, other };

  struct Fence {
    std::string language;
    std::string text;
    std::size_t after = 0;  ///< The number of the block's `lines` that come before the fence.
    std::size_t line = 0;
    std::size_t last_line = 0;
    bool closed = true;
    std::string info;  ///< All the words after the opening backticks.
  };

  Kind kind = Kind::other;
  int level = 0;  ///< The heading level. An all-bold paragraph counts as a heading of level 7.
  /// The block's prose as plain text. Inline code keeps its backticks, a bold severity is put in brackets, and a link
  /// to a line of a file becomes inline code.
  Strings lines;
  std::vector<Fence> fences;
  std::string_view source;  ///< The Markdown source, up to the start of the next block.
};

std::vector<MarkdownBlock> markdown_blocks(std::string_view text);

}  // namespace fixwright
