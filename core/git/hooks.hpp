#pragma once

#include <stop_token>

#include "core/exec/consent.hpp"
#include "core/git/repository.hpp"

namespace fixwright {

/// The hooks that can change or refuse a commit.
inline const Strings hooks_before_commit{"pre-commit", "prepare-commit-msg", "commit-msg"};
/// Those that git runs in the user's repository when commits are published.
inline const Strings hooks_on_publishing{"post-commit", "reference-transaction", "post-index-change"};

bool has_commit_hooks(const Repository& repository);

/// The files of the work tree that run as one of these hooks.
Strings hook_files(const Repository& repository, const Strings& hooks);

/// Leave to set off `hooks_on_publishing`.
class PublishingHooks {
public:
  /// Asks only if one of them is installed.
  static Result<PublishingHooks> allow(const Repository& repository, const AskConsent& ask);

  /// In the user's work tree, as git would. Its status does not matter to git either.
  void run_post_commit(const std::stop_token& stop) const;

private:
  explicit PublishingHooks(const Repository& repository) : repository_(&repository) {}

  const Repository* repository_;
};

}  // namespace fixwright
