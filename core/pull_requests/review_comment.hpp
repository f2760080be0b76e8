#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "core/model/vocabulary.hpp"

namespace fixwright {

/// What the Markdown of one review comment says.
struct ReviewComment {
  struct Suggestion {
    std::string lines;  ///< Each ends in LF. None deletes.
    bool closed = true;
  };

  std::string title;  ///< Empty if it has no prose.
  Severity severity = Severity::medium;
  std::string text;   ///< Without a bot's marks, and without what the forge does not show.
  std::string prose;  ///< The same without the suggestions.
  std::vector<Suggestion> suggestions;
};

ReviewComment read_review_comment(std::string_view body);

}  // namespace fixwright
