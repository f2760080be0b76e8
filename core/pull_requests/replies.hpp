#pragma once

#include <cstdint>
#include <functional>
#include <stop_token>
#include <string>
#include <vector>

#include "core/workspace/repo_state.hpp"

namespace fixwright {

/// What became of one unresolved thread that a commit has fixed.
struct ThreadReply {
  enum class Status : std::uint8_t {
    due,  ///< Only in a dry run.
    resolved,
    not_pushed,
    undone,
    failed,
    postponed,  ///< The run stopped before it.
  };

  std::string id;
  std::string url;
  ObjectId commit;
  Status status = Status::due;
  bool answered = false;  ///< By this run or an earlier one.
  std::string reason;
};

struct Replies {
  std::vector<ThreadReply> threads;
  std::size_t unfixed = 0;  ///< The other unresolved threads.
  std::string stopped_by;   ///< Why some are postponed.
};

/// Answers and resolves the threads whose fixes the forge has. It throws only before it has written anything.
Replies reply_to_threads(const RepoState& state, int pull_request, bool dry_run,
                         const std::function<void(const std::string&)>& show_activity, const std::stop_token& stop);

}  // namespace fixwright
