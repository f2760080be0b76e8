#pragma once

#include <string>

#include "core/git/repository.hpp"

namespace fixwright {

/// Makes `directory` a private repository that behaves like `real`: it reads the same objects, and has copies of the
/// config and the refs. It has hooks only while a `ScratchHooks` exists. Working files that are already in the
/// directory are kept. The `excluded` paths are ignored there.
void make_scratch_repository(const Repository& real, const std::string& directory, const Strings& excluded);

/// Returns a `Git` for our own commands in a scratch repository. These commands run no hooks.
Git scratch_git(const std::string& directory);

/// Makes the next run discard the scratch repository's index and build a new one.
void distrust_scratch_index(const std::string& directory);

/// Returns the gitignore pattern that matches exactly this path.
std::string ignore_pattern(const std::string& path);

/// Points the scratch repository's HEAD at `head`, and removes the locks, branches, stash and merge state that an
/// earlier command may have created.
void set_scratch_head(const std::string& directory, const Head& head);

}  // namespace fixwright
