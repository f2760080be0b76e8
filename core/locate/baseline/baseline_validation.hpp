#pragma once

#include "core/locate/baseline/baselines.hpp"

namespace fixwright {

/// Holds each file's baseline against the report's own positions, snippets and words, and doubts those that fail.
void validate_baselines(const RepoState& state, std::vector<SeenFile>& files);

}  // namespace fixwright
