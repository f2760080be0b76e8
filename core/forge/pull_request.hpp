#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "core/base/strings.hpp"

// A pull request's review, as the forge tells it.
namespace fixwright {

struct ThreadComment {
  std::string number;
  std::string url;
  std::string body;
  std::string author;  ///< Empty for a deleted account.
  std::string association;
  bool by_bot = false;
  bool by_viewer = false;
  bool is_draft = false;
  bool is_hidden = false;

  /// Whether its author belongs to the repository, or is one of `reviewers`. There `name[bot]` means only the app.
  bool is_trusted(const Strings& reviewers) const;
};

struct ReviewThread {
  enum class Subject : std::uint8_t { new_lines, old_lines, both_sides, file };

  std::string id;    ///< Of its finding.
  std::string node;  ///< The forge's name for it.
  std::string path;
  Subject subject = Subject::new_lines;
  std::string commit;  ///< The one commented on; empty if the forge has lost it.
  /// From 1 and inclusive, in `commit`.
  std::size_t first_line = 0;
  std::size_t last_line = 0;
  std::string hunk;  ///< The diff down to its last line.
  bool can_reply = false;
  bool can_resolve = false;
  std::vector<ThreadComment> comments;  ///< Never empty.
};

struct PullRequest {
  int number = 0;
  std::string head;
  std::vector<ReviewThread> threads;  ///< The unresolved ones.
};

}  // namespace fixwright
