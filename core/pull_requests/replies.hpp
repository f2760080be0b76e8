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
    due,  ///< A real run would answer and resolve it. Only a dry run reports this.
    resolved,
    not_pushed,
    undone,
    failed,
    postponed,  ///< The run stopped before it reached this thread.
  };

  std::string id;
  std::string url;
  ObjectId commit;
  Status status = Status::due;
  bool answered = false;  ///< Whether this run or an earlier one has posted a reply.
  std::string reason;
};

struct Replies {
  std::vector<ThreadReply> threads;
  std::size_t unfixed = 0;  ///< The number of unresolved threads that no commit has fixed.
  std::string stopped_by;   ///< The error that stopped the run, if any.
};

/// Answers and resolves the threads whose fixes have been pushed. It throws only before its first write.
Replies reply_to_threads(const RepoState& state, int pull_request, bool dry_run,
                         const std::function<void(const std::string&)>& show_activity, const std::stop_token& stop);

}  // namespace fixwright
