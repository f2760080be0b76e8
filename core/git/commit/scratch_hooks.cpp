#include "core/git/commit/scratch_hooks.hpp"

#include <algorithm>

#include "core/base/error.hpp"
#include "core/exec/shell.hpp"
#include "core/git/hooks.hpp"
#include "core/git/scratch/scratch_config.hpp"
#include "core/git/scratch/scratch_repository.hpp"

namespace fixwright {

ScratchHooks::ScratchHooks(const Repository& real, const Git& scratch, const Patch& fix)
    : real_(real), scratch_(scratch), fix_(fix) {
  try {
    install();
  } catch (const Error&) {
    take_out();
    throw;
  }
}

ScratchHooks::~ScratchHooks() {
  take_out();
}

std::string ScratchHooks::twin_of(const std::string& path) const {
  for (const auto& home : {real_.git_dir(), real_.common_dir()}) {
    if (const auto below = path_below(home, path)) return join_path(scratch_.directory() + "/.git", *below);
  }
  const auto below = path_below(real_.root(), path);
  return below ? join_path(scratch_.directory(), *below) : path;
}

void ScratchHooks::install() {
  const auto& directory = scratch_.directory();
  const auto setting = real_.config_value("core.hookspath");
  const auto hooks = setting.empty() ? directory + "/.git/hooks" : twin_of(real_.hooks_dir());
  write_scratch_config(real_, directory, normal_path(join_path(directory, setting)) == hooks ? setting : hooks);

  // Also under another hooks path, whose hooks may hand over to these.
  remove_path(directory + "/.git/hooks");
  copy(real_.common_dir() + "/hooks");
  // husky's hooks are in `_`, and run the project's scripts from the directory above.
  const auto home = name_of(real_.hooks_dir()) == "_" ? parent_of(real_.hooks_dir()) : real_.hooks_dir();
  copy(home == real_.root() ? real_.hooks_dir() : home);

  for (const auto& hook : hooks_before_commit) {
    if (real_.has_hook_file(hook)) copy(join_path(real_.hooks_dir(), hook));
  }
  if (!runs_as_it_is()) write_wrappers(hooks);
  hide_copies();
}

bool ScratchHooks::runs_as_it_is() const {
  return real_.config_value("core.hookspath").empty() && real_.config_value("i18n.commitencoding").empty() &&
         std::ranges::none_of(hooks_on_publishing, [&](const auto& hook) { return real_.has_hook(hook); });
}

Command ScratchHooks::commit_command(Strings arguments, std::string message) const {
  arguments.insert(arguments.begin(), "commit");
  const bool is_plain = runs_as_it_is();
  // The encoding only labels the message, and ours is UTF-8.
  if (!is_plain)
    arguments.insert(arguments.begin(), {"-c", "core.hooksPath=" + wrappers(), "-c", "i18n.commitEncoding=UTF-8"});
  auto command = scratch_.command(std::move(arguments), std::move(message));
  if (is_plain) command.environment["GIT_CONFIG_PARAMETERS"] = std::nullopt;
  return command;
}

void ScratchHooks::write_wrappers(const std::string& hooks) const {
  remove_path(wrappers());
  for (const auto& hook : hooks_before_commit) {
    if (!real_.has_hook_file(hook)) continue;
    // Without our settings, a hook that asks git for the hooks directory gets the user's answer.
    write_file(
        join_path(wrappers(), hook),
        fmt::format("#!/bin/sh\nunset GIT_CONFIG_PARAMETERS\nexec {} \"$@\"\n", shell_quoted(join_path(hooks, hook))),
        0755);
  }
}

void ScratchHooks::copy(const std::string& path) {
  const auto twin = twin_of(path);
  const bool is_whole_tree = path == real_.root() || path == real_.git_dir() || path == real_.common_dir();
  if (twin == path || is_whole_tree || path.ends_with(".sample") || !seen_.insert(path).second) return;
  const auto info = file_info(path);
  const auto present = file_info(twin, Links::follow);
  if (info.kind == FileKind::link) {
    copy_link(path);
  } else if (info.kind == FileKind::directory) {
    if (present.kind != FileKind::directory && cover(twin)) make_directories(twin);
    for (const auto& name : list_directory(path)) copy(join_path(path, name));
  } else if (info.kind == FileKind::regular) {
    const auto bytes = read_file(path);
    if (present.kind == FileKind::regular && present.executable() == info.executable() && read_file(twin) == bytes)
      return;
    if (bytes && cover(twin)) write_file(twin, *bytes, info.permissions);
  }
}

void ScratchHooks::copy_link(const std::string& path) {
  const auto target = real_path(path);
  const auto twin = twin_of(path);
  copy(target);
  if (real_path(twin) != real_path(twin_of(target)) && cover(twin)) make_link(twin_of(target), twin);
}

bool ScratchHooks::cover(const std::string& twin) {
  const auto path = path_below(scratch_.directory(), twin);
  // A shared directory is a link to the user's own.
  if (!path || fix_.contains(*path) || !path_below(scratch_.directory(), real_path(parent_of(twin)))) return false;
  const auto info = file_info(twin);
  if (info.kind == FileKind::directory) return false;
  covered_.push_back({*path, info, info.kind == FileKind::link ? read_link(twin) : read_file(twin).value_or("")});
  remove_path(twin);
  make_directories(parent_of(twin));
  return true;
}

/// A hook that is not committed runs, but a `git add --all` in it must not commit it.
void ScratchHooks::hide_copies() {
  std::string patterns;
  Strings list_tracked{"--literal-pathspecs", "ls-files", "-z", "--"};
  bool may_be_tracked = false;
  for (const auto& each : covered_) {
    if (each.path.starts_with(".git/")) continue;
    patterns += ignore_pattern(each.path) + '\n';
    if (each.info.kind == FileKind::missing) continue;
    list_tracked.push_back(each.path);
    may_be_tracked = true;
  }
  if (patterns.empty()) return;
  const auto exclude = scratch_.directory() + "/.git/info/exclude";
  patterns = read_file(exclude).value_or("") + '\n' + patterns;
  if (cover(exclude)) write_file(exclude, patterns);
  if (may_be_tracked) assumed_unchanged_ = nul_separated(scratch_.output(list_tracked));
  if (assumed_unchanged_.empty()) return;
  distrust_scratch_index(scratch_.directory());  // A kill would leave the marks.
  scratch_.output({"update-index", "--assume-unchanged", "-z", "--stdin"}, nul_terminated(assumed_unchanged_));
}

void ScratchHooks::take_out() noexcept {
  const auto& directory = scratch_.directory();
  try {
    for (; !covered_.empty(); covered_.pop_back()) {
      const auto& [path, info, content] = covered_.back();
      const auto twin = join_path(directory, path);
      if (!path_below(directory, real_path(parent_of(twin)))) continue;
      remove_path(twin);
      if (info.kind == FileKind::link) make_link(content, twin);
      if (info.kind == FileKind::regular) write_file(twin, content, info.permissions);
    }
    if (!assumed_unchanged_.empty())
      scratch_.output({"update-index", "--no-assume-unchanged", "-z", "--stdin"}, nul_terminated(assumed_unchanged_));
    make_directories(directory + "/.git/hooks");
    write_scratch_config(real_, directory);
  } catch (const std::exception&) {
    remove_path(directory + "/.git/index");  // The next reset then writes every file again.
  }
}

}  // namespace fixwright
