#pragma once

#include <stop_token>

#include "core/exec/consent.hpp"
#include "core/git/repository.hpp"

namespace fixwright {

/// The hooks that can change or reject a commit.
inline const Strings hooks_before_commit{"pre-commit", "prepare-commit-msg", "commit-msg"};
/// The hooks that run in the user's repository when commits are published.
inline const Strings hooks_on_publishing{"post-commit", "reference-transaction", "post-index-change"};

/// Returns whether any of `hooks_before_commit` is installed.
bool has_commit_hooks(const Repository& repository);

/// Tells the hooks that `command` runs that fixwright is making the commit.
void mark_as_our_commit(Command& command);
/// Returns whether this process was started by a hook of a commit that another fixwright is making.
bool is_inside_our_commit();

/// Returns the files in the work tree that run as one of `hooks`, relative to the repository root.
Strings hook_files(const Repository& repository, const Strings& hooks);

/// Returns the absolute paths of the files that a hook's command or script runs by name, apart from installed packages
/// and files outside the repository. `directory` holds the script, and is the repository root if empty.
Strings scripts_of_command(const Repository& repository, const std::string& command, const std::string& directory = {});

/// Proof that the user has allowed the hooks that run when a commit is published (`hooks_on_publishing`).
class PublishingHooks {
public:
  /// Asks for consent, but only if one of those hooks is installed.
  static Result<PublishingHooks> allow(const Repository& repository, const AskConsent& ask);

  /// Runs the post-commit hook in the user's work tree. Like git, it ignores the hook's exit status.
  void run_post_commit(const std::stop_token& stop) const;

private:
  explicit PublishingHooks(const Repository& repository) : repository_(&repository) {}

  const Repository* repository_;
};

}  // namespace fixwright
