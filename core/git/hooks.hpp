#pragma once

#include <stop_token>

#include "core/git/repository.hpp"

namespace fixwright {

/// The hooks that can change or refuse a commit.
inline const Strings hooks_before_commit{"pre-commit", "prepare-commit-msg", "commit-msg"};

bool has_commit_hooks(const Repository& repository);

/// Runs the post-commit hook in the user's work tree, as git would. Its status does not matter to git either.
void run_post_commit_hook(const Repository& repository, const std::stop_token& stop);

}  // namespace fixwright
