#pragma once

#include <string>

#include "core/git/repository.hpp"
#include "core/state/state_directory.hpp"

namespace fixwright {

/// What the hook remembers about one conversation of a coding agent.
struct AgentSession {
  ObjectId base;             ///< A commit of the work tree as it was when the turn began. Empty if none was recorded.
  Head head;                 ///< HEAD at that time.
  int blocks = 0;            ///< How many times in a row the agent has been sent back.
  std::string dismissals;    ///< A digest of the user's dismissals when the turn began.
  std::string local_config;  ///< A digest of fixwright.local.toml at that time.
};

/// Returns an empty session if nothing is stored for `id`, which may be any text.
AgentSession read_agent_session(const StateDirectory& directory, const std::string& id);
/// Returns the session that was written last, or an empty one.
AgentSession latest_agent_session(const StateDirectory& directory);
/// Also removes the sessions that have not been used for a week.
void write_agent_session(const StateDirectory& directory, const std::string& id, const AgentSession& session);

}  // namespace fixwright
