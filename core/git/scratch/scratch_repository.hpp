#pragma once

#include <string>

#include "core/git/repository.hpp"

namespace fixwright {

/// Makes `directory` a private repository that behaves like `real`: it reads the same objects and has the same config
/// and refs. It has hooks only while a `ScratchHooks` lives. Files already in the directory stay.
/// `excluded` paths are ignored there.
void make_scratch_repository(const Repository& real, const std::string& directory, const Strings& excluded);

/// For our own commands in a scratch repository. They set off no hook.
Git scratch_git(const std::string& directory);

/// Makes the next run build the index anew.
void distrust_scratch_index(const std::string& directory);

/// The line of an ignore file that stands for just this path.
std::string ignore_pattern(const std::string& path);

/// Points the scratch repository's HEAD at `head`, and clears what a killed or careless child may have left.
void set_scratch_head(const std::string& directory, const Head& head);

}  // namespace fixwright
