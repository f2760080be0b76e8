#pragma once

#include <string>

#include "core/base/strings.hpp"

namespace fixwright {

struct ConnectResult {
  Strings changed_files;  ///< They are relative to the root. The list is empty if the agent was connected already.
  Strings notes;
};

/// Adds fixwright's hook and MCP server to the project files of a coding agent, and keeps what else those files hold.
/// Throws before it writes anything if the agent is unknown, or if one of the files cannot be understood.
ConnectResult connect_agent(const std::string& root, const std::string& agent);

}  // namespace fixwright
