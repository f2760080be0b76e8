#include "core/git/hooks.hpp"

#include <algorithm>

#include "core/base/paths.hpp"

namespace fixwright {

bool has_commit_hooks(const Repository& repository) {
  return std::ranges::any_of(hooks_before_commit, [&](const auto& hook) { return repository.has_hook(hook); });
}

void run_post_commit_hook(const Repository& repository, const std::stop_token& stop) {
  auto command = repository.git().command({"hook", "run", "--ignore-missing", "post-commit"});
  command.environment["GIT_EDITOR"] = ":";
  command.stop = stop;
  command.keep_bytes = 1U << 16U;
  const auto exit = execute(command);
  if (exit.ok() || !contains(exit.err, "'hook' is not a git command")) return;
  // Before git 2.36.
  command.arguments = {"sh", "-c", "exec \"$0\"", join_path(repository.hooks_dir(), "post-commit")};
  execute(command);
}

}  // namespace fixwright
