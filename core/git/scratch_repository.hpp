#pragma once

#include <string>

#include "core/git/repository.hpp"

namespace fixwright {

/// Makes `folder` a private repository that behaves like `real`: it reads the same objects and has the same config,
/// refs and commit hooks. Nothing done in it can reach the real one. Files already in the folder stay.
/// `excluded` paths are ignored there.
void make_scratch_repository(const Repository& real, const std::string& folder, const Strings& excluded);

/// Points the scratch repository's HEAD at `head`, and clears what a killed or careless child may have left.
void set_scratch_head(const std::string& folder, const Head& head);

}  // namespace fixwright
