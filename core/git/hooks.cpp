#include "core/git/hooks.hpp"

#include <algorithm>
#include <cstdlib>

#include "core/exec/command_words.hpp"
#include "core/system/files.hpp"
#include "core/system/paths.hpp"

namespace fixwright {
namespace {

constexpr auto our_commit_variable = "FIXWRIGHT_COMMITTING";

}  // namespace

bool has_commit_hooks(const Repository& repository) {
  return std::ranges::any_of(hooks_before_commit, [&](const auto& hook) { return repository.has_hook(hook); });
}

void mark_as_our_commit(Command& command) {
  command.environment[our_commit_variable] = "1";
}

bool is_inside_our_commit() {
  return std::getenv(our_commit_variable) != nullptr;
}

Strings hook_files(const Repository& repository, const Strings& hooks) {
  Strings files;
  for (const auto& hook : hooks) {
    if (!repository.has_hook_file(hook)) continue;
    const auto path = path_below(repository.root(), real_path(join_path(repository.hooks_dir(), hook)));
    if (!path || path->starts_with(".git/")) continue;
    // husky's generated hook only calls the project's script of the same name.
    files.push_back(path->starts_with(".husky/_/") ? ".husky/" + hook : *path);
  }
  return files;
}

Strings scripts_of_command(const Repository& repository, const std::string& command, const std::string& directory) {
  const auto& root = repository.root();
  const auto holds_packages = [](std::string_view name) { return is_one_of(" node_modules .venv venv ", name); };
  Strings scripts;
  for (const auto& each : simple_commands(command)) {
    for (const auto& file : possible_paths(each.program, root, directory.empty() ? root : directory)) {
      const auto path = path_below(root, file);
      if (!path || std::ranges::any_of(split(*path, '/'), holds_packages)) continue;
      if (file_info(file, Links::follow).kind == FileKind::regular && std::ranges::count(scripts, file) == 0)
        scripts.push_back(file);
    }
  }
  return scripts;
}

Result<PublishingHooks> PublishingHooks::allow(const Repository& repository, const AskConsent& ask) {
  // Even a hook outside the work tree needs consent: it may belong to a hook manager, which runs commands that files in
  // the work tree define.
  const auto is_installed = [&](const std::string& hook) { return repository.has_hook(hook); };
  if (std::ranges::any_of(hooks_on_publishing, is_installed) && !ask()) return ask().refusal();
  return PublishingHooks(repository);
}

void PublishingHooks::run_post_commit(const std::stop_token& stop) const {
  const auto& repository = *repository_;
  auto command = repository.git().command({"hook", "run", "--ignore-missing", "post-commit"});
  command.environment["GIT_EDITOR"] = ":";
  mark_as_our_commit(command);
  command.stop = stop;
  command.keep_bytes = 1U << 16U;
  const auto exit = execute(command);
  if (exit.ok() || !contains(exit.err, "'hook' is not a git command")) return;
  // git has no `hook` command before version 2.36, so run the file directly.
  command.arguments = {"sh", "-c", "exec \"$0\"", join_path(repository.hooks_dir(), "post-commit")};
  execute(command);
}

}  // namespace fixwright
