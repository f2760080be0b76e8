#pragma once

#include "core/app/requests.hpp"

// The arguments and results of the methods of `Engine` that serve a coding agent's hook.
namespace fixwright {

struct TurnRequest : Request {
  std::string session_id;
  bool runs_checks = false;
  bool was_interrupted = false;  ///< The user or an error has ended the turn, so it is not judged.
};

struct TurnVerdict {
  /// The commit that the turn was compared with: the recorded work tree, or else HEAD. It is empty if there is neither.
  ObjectId base;
  std::vector<Problem> problems;
  bool sends_back = false;  ///< It is false if there are no problems, or if the agent has used up its tries.
};

}  // namespace fixwright
