#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "core/base/strings.hpp"

// A pull request's review threads, as the forge reports them.
namespace fixwright {

struct ThreadComment {
  std::string number;
  std::string url;
  std::string body;
  std::string author;       ///< Empty for a deleted account.
  std::string association;  ///< The author's role in the repository, such as "MEMBER".
  bool by_bot = false;
  bool by_viewer = false;  ///< Whether the account that gh is logged in to wrote it.
  bool is_draft = false;
  bool is_hidden = false;

  /// Whether the author is an owner, member or collaborator, or is listed in `reviewers`. An entry `name[bot]` matches
  /// only the app, and not a user of that name.
  bool is_trusted(const Strings& reviewers) const;
};

struct ReviewThread {
  /// Says what the thread is attached to: lines on either side of the diff, or the whole file.
  enum class Subject : std::uint8_t { new_lines, old_lines, both_sides, file };

  std::string id;    ///< The id of the thread's finding.
  std::string node;  ///< The forge's own id for the thread.
  std::string path;
  Subject subject = Subject::new_lines;
  std::string commit;  ///< The commit that was commented on. It is empty if the forge has lost it.
  /// These lines of `commit` count from 1, and are inclusive.
  std::size_t first_line = 0;
  std::size_t last_line = 0;
  std::string hunk;  ///< The diff hunk, cut off after the last line commented on.
  bool can_reply = false;
  bool can_resolve = false;
  std::vector<ThreadComment> comments;  ///< Never empty.
};

struct PullRequest {
  int number = 0;
  std::string head;
  std::vector<ReviewThread> threads;  ///< Only the unresolved threads.
};

}  // namespace fixwright
