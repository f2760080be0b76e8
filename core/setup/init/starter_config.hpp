#pragma once

#include <functional>
#include <stop_token>
#include <string>

#include "core/exec/consent.hpp"
#include "core/workspace/repo_state.hpp"

namespace fixwright {

struct StarterConfig {
  std::string text;
  Strings notes;  ///< Lines for the user about what was found and what is missing.
};

struct StarterRequest {
  std::string agent;  ///< Unless this is empty, the config also has a fixer for that coding agent.
  AskToTrust ask;     ///< It is asked about the commands of the new config. If it refuses, no source is tried.
  std::function<void(const std::string&)> show_activity;
  std::stop_token stop;
};

/// Generates a fixwright.toml for the linters and tests that this repository uses. Each source that needs no build is
/// run once, and is commented out if it fails.
StarterConfig starter_config(const RepoState& state, const StarterRequest& request);

}  // namespace fixwright
