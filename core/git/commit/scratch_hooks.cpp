#include "core/git/commit/scratch_hooks.hpp"

#include <algorithm>

#include "core/base/error.hpp"
#include "core/exec/shell.hpp"
#include "core/git/configured_hooks.hpp"
#include "core/git/hooks.hpp"
#include "core/git/scratch/scratch_config.hpp"
#include "core/git/scratch/scratch_repository.hpp"

namespace fixwright {

ScratchHooks::ScratchHooks(const Repository& real, const Git& scratch, const Patch& fix)
    : real_(real), scratch_(scratch), fix_(fix) {
  try {
    install();
  } catch (const Error&) {
    uninstall();
    throw;
  }
}

ScratchHooks::~ScratchHooks() {
  uninstall();
}

std::string ScratchHooks::scratch_path_for(const std::string& path) const {
  for (const auto& git_dir : {real_.git_dir(), real_.common_dir()}) {
    if (const auto below = path_below(git_dir, path)) return join_path(scratch_.directory() + "/.git", *below);
  }
  const auto below = path_below(real_.root(), path);
  return below ? join_path(scratch_.directory(), *below) : path;
}

void ScratchHooks::install() {
  const auto& directory = scratch_.directory();
  const auto setting = real_.config_value("core.hookspath");
  const auto hooks = setting.empty() ? directory + "/.git/hooks" : scratch_path_for(real_.hooks_dir());
  // A relative setting that already leads to the copies is kept, so that hooks read the value that the user set.
  const bool setting_leads_to_copies = normal_path(join_path(directory, setting)) == hooks;
  write_scratch_config(real_, directory, setting_leads_to_copies ? setting : hooks);

  // .git/hooks is copied even if `core.hooksPath` is set, because the hooks in that path may call the ones in here.
  remove_path(directory + "/.git/hooks");
  copy(real_.common_dir() + "/hooks");
  // husky installs its hooks in `_`, and they run the project's scripts from the parent directory.
  const auto directory_to_copy = name_of(real_.hooks_dir()) == "_" ? parent_of(real_.hooks_dir()) : real_.hooks_dir();
  copy(directory_to_copy == real_.root() ? real_.hooks_dir() : directory_to_copy);

  for (const auto& hook : hooks_before_commit) {
    if (real_.has_hook_file(hook)) copy(join_path(real_.hooks_dir(), hook));
  }
  for (const auto& command : configured_hook_commands(real_, hooks_before_commit)) {
    for (const auto& script : scripts_of_command(real_, command)) copy_with_helpers(script);
  }
  if (!can_run_without_overrides()) write_wrappers(hooks);
  hide_copies_from_git();
}

bool ScratchHooks::can_run_without_overrides() const {
  return real_.config_value("core.hookspath").empty() && real_.config_value("i18n.commitencoding").empty() &&
         std::ranges::none_of(hooks_on_publishing, [&](const auto& hook) { return real_.has_hook(hook); });
}

Command ScratchHooks::commit_command(Strings arguments, std::string message) const {
  arguments.insert(arguments.begin(), "commit");
  const bool needs_no_overrides = can_run_without_overrides();
  // git does not convert the message. The setting only labels its encoding, and our messages are UTF-8.
  if (!needs_no_overrides)
    arguments.insert(arguments.begin(),
                     {"-c", "core.hooksPath=" + wrapper_directory(), "-c", "i18n.commitEncoding=UTF-8"});
  auto command = scratch_.command(std::move(arguments), std::move(message));
  mark_as_our_commit(command);
  if (needs_no_overrides) command.environment["GIT_CONFIG_PARAMETERS"] = std::nullopt;
  return command;
}

void ScratchHooks::write_wrappers(const std::string& hooks) const {
  remove_path(wrapper_directory());
  for (const auto& hook : hooks_before_commit) {
    if (!real_.has_hook_file(hook)) continue;
    // The wrapper drops our `-c` overrides, so that a hook that asks git for `core.hooksPath` does not find the
    // wrappers.
    write_file(
        join_path(wrapper_directory(), hook),
        fmt::format("#!/bin/sh\nunset GIT_CONFIG_PARAMETERS\nexec {} \"$@\"\n", shell_quoted(join_path(hooks, hook))),
        0755);
  }
}

void ScratchHooks::copy(const std::string& path) {
  const auto destination = scratch_path_for(path);
  const bool is_whole_tree = path == real_.root() || path == real_.git_dir() || path == real_.common_dir();
  if (destination == path || is_whole_tree || path.ends_with(".sample") || !visited_.insert(path).second) return;
  const auto info = file_info(path);
  const auto existing = file_info(destination, Links::follow);
  if (info.kind == FileKind::link) {
    copy_link(path);
  } else if (info.kind == FileKind::directory) {
    if (existing.kind != FileKind::directory && back_up_and_clear(destination)) make_directories(destination);
    for (const auto& name : list_directory(path)) copy(join_path(path, name));
  } else if (info.kind == FileKind::regular) {
    const auto bytes = read_file(path);
    if (existing.kind == FileKind::regular && existing.executable() == info.executable() &&
        read_file(destination) == bytes)
      return;
    if (bytes && back_up_and_clear(destination)) write_file(destination, *bytes, info.permissions);
  }
}

void ScratchHooks::copy_with_helpers(const std::string& script) {
  constexpr std::uint64_t max_script_size = 1U << 20U;
  if (visited_.contains(script)) return;
  copy(script);
  if (file_info(script, Links::follow).size > max_script_size) return;
  for (const auto& helper : scripts_of_command(real_, read_file(script).value_or(""), parent_of(script))) {
    if (!exists(scratch_path_for(helper))) copy_with_helpers(helper);
  }
}

void ScratchHooks::copy_link(const std::string& path) {
  const auto target = real_path(path);
  const auto destination = scratch_path_for(path);
  copy(target);
  if (real_path(destination) != real_path(scratch_path_for(target)) && back_up_and_clear(destination))
    make_link(scratch_path_for(target), destination);
}

bool ScratchHooks::back_up_and_clear(const std::string& destination) {
  const auto path = path_below(scratch_.directory(), destination);
  // A shared directory may be a link to the user's own directory, so never write through a link that leads outside.
  if (!path || fix_.contains(*path) || !path_below(scratch_.directory(), real_path(parent_of(destination))))
    return false;
  const auto info = file_info(destination);
  if (info.kind == FileKind::directory) return false;
  auto content = info.kind == FileKind::link ? read_link(destination) : read_file(destination).value_or("");
  backups_.push_back({*path, info, std::move(content)});
  remove_path(destination);
  make_directories(parent_of(destination));
  return true;
}

/// A hook that runs `git add --all` must not stage the copies. So new paths are ignored, and tracked files that a copy
/// has replaced get the assume-unchanged bit.
void ScratchHooks::hide_copies_from_git() {
  std::string patterns;
  Strings list_tracked{"--literal-pathspecs", "ls-files", "-z", "--"};
  bool may_be_tracked = false;
  for (const auto& each : backups_) {
    if (each.path.starts_with(".git/")) continue;
    patterns += ignore_pattern(each.path) + '\n';
    if (each.info.kind == FileKind::missing) continue;
    list_tracked.push_back(each.path);
    may_be_tracked = true;
  }
  if (patterns.empty()) return;
  const auto exclude = scratch_.directory() + "/.git/info/exclude";
  patterns = read_file(exclude).value_or("") + '\n' + patterns;
  if (back_up_and_clear(exclude)) write_file(exclude, patterns);
  if (may_be_tracked) assumed_unchanged_ = nul_separated(scratch_.output(list_tracked));
  if (assumed_unchanged_.empty()) return;
  distrust_scratch_index(scratch_.directory());  // If we were killed, the bits would stay set.
  scratch_.output({"update-index", "--assume-unchanged", "-z", "--stdin"}, nul_terminated(assumed_unchanged_));
}

void ScratchHooks::uninstall() noexcept {
  const auto& directory = scratch_.directory();
  try {
    for (; !backups_.empty(); backups_.pop_back()) {
      const auto& [path, info, content] = backups_.back();
      const auto destination = join_path(directory, path);
      if (!path_below(directory, real_path(parent_of(destination)))) continue;
      remove_path(destination);
      if (info.kind == FileKind::link) make_link(content, destination);
      if (info.kind == FileKind::regular) write_file(destination, content, info.permissions);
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
