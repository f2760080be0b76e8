#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "core/model/vocabulary.hpp"

namespace fixwright {

/// The parsed Markdown of one review comment.
struct ReviewComment {
  struct Suggestion {
    std::string lines;   ///< The new lines, each ending in LF. An empty string deletes the old lines.
    bool closed = true;  ///< Whether the block has a closing fence.
  };

  std::string title;  ///< Empty if the comment has no prose.
  Severity severity = Severity::medium;
  std::string text;   ///< The body, without a bot's labels and without the HTML comments that open a block.
  std::string prose;  ///< The same text without the suggestion blocks.
  std::vector<Suggestion> suggestions;
};

ReviewComment read_review_comment(std::string_view body);

}  // namespace fixwright
