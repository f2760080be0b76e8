#pragma once

#include <string>

#include "core/workspace/repo_state.hpp"

namespace fixwright {

struct StarterConfig {
  std::string text;
  Strings notes;  ///< Lines for the user about what was found and what is missing.
};

/// Generates a fixwright.toml for the linters and tests that this repository uses. Unless `agent` is empty, it also has
/// a fixer for that coding agent.
StarterConfig starter_config(const RepoState& state, const std::string& agent);

}  // namespace fixwright
