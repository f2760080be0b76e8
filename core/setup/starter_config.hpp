#pragma once

#include <string>

#include "core/workspace/repo_state.hpp"

namespace fixwright {

struct StarterConfig {
  std::string text;
  Strings notes;  ///< What was found, and what is missing.
};

/// A fixwright.toml with the linters and tests that this project has. `agent` may be empty.
StarterConfig starter_config(const RepoState& state, const std::string& agent);

}  // namespace fixwright
