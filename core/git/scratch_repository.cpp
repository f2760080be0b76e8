#include "core/git/scratch_repository.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/base/files.hpp"
#include "core/exec/shell.hpp"
#include "core/git/hooks.hpp"

namespace fixwright {
namespace {

bool describes_real_layout(std::string_view key) {
  constexpr std::array prefixes{"include.",
                                "includeif.",
                                "extensions.",
                                "core.worktree",
                                "core.bare",
                                "core.sparsecheckout",
                                "core.repositoryformatversion",
                                "index.sparse",
                                "core.splitindex",
                                "submodule."};
  return std::ranges::any_of(prefixes, [&](const char* prefix) { return key.starts_with(prefix); });
}

std::string config_entry(std::string_view key, std::string_view value) {
  const auto quoted = [](std::string_view text) {
    return '"' + replace_all(replace_all(replace_all(text, "\\", "\\\\"), "\"", "\\\""), "\n", "\\n") + '"';
  };
  const auto first = key.find('.');
  const auto last = key.rfind('.');
  const auto subsection = first == last ? "" : ' ' + quoted(key.substr(first + 1, last - first - 1));
  return fmt::format("[{}{}]\n\t{} = {}\n", key.substr(0, first), subsection, key.substr(last + 1), quoted(value));
}

/// The resolved values are copied, since an include that depends on the repository's place would not match here.
std::string config_for(const Repository& real, const std::string& git_dir) {
  const bool sha256 = real.hash_kind() == HashKind::sha256;
  auto config = config_entry("core.repositoryformatversion", sha256 ? "1" : "0") + config_entry("core.bare", "false");
  if (sha256) config += config_entry("extensions.objectformat", "sha256");
  for (const auto& [key, value] : real.config()) {
    const bool other_hook =
        key.starts_with("hook.") && key.ends_with(".event") && std::ranges::count(hooks_before_commit, value) == 0;
    if (!describes_real_layout(key) && !other_hook) config += config_entry(key, value);
  }
  for (const auto* key : {"maintenance.auto", "core.fsmonitor", "core.safecrlf", "core.sparsecheckout",
                          "core.splitindex", "core.ignorestat", "core.logallrefupdates", "submodule.recurse"}) {
    config += config_entry(key, "false");
  }
  const auto lfs = real.config_value("lfs.storage");
  return config + config_entry("gc.auto", "0") + config_entry("core.hookspath", git_dir + "/hooks") +
         config_entry("lfs.storage", join_path(real.common_dir(), lfs.empty() ? "lfs" : lfs));
}

}  // namespace

void make_scratch_repository(const Repository& real, const std::string& folder, const Strings& excluded) {
  const auto git_dir = folder + "/.git";
  // The index stays: with it, git rewrites only the files that differ, and builds stay incremental.
  if (file_info(git_dir).kind != FileKind::folder) remove_path(git_dir);
  for (const auto& name : list_folder(git_dir)) {
    if (name != "index" && name != "fixwright") remove_path(join_path(git_dir, name));
  }
  make_folders(git_dir + "/refs");
  make_folders(git_dir + "/objects/pack");
  write_file(git_dir + "/objects/info/alternates", real.objects_dir() + '\n');
  write_file(git_dir + "/config", config_for(real, git_dir), 0600);  // It may hold credentials.
  write_file(git_dir + "/packed-refs", real.git().output({"for-each-ref", "--format=%(objectname) %(refname)",
                                                          "refs/heads", "refs/remotes", "refs/tags"}));
  for (const auto* name : {"shallow", "info/attributes"}) {
    if (const auto bytes = read_file(join_path(real.common_dir(), name))) write_file(join_path(git_dir, name), *bytes);
  }
  auto exclude = read_file(real.common_dir() + "/info/exclude").value_or("") + '\n' +
                 read_file(git_dir + "/fixwright/exclude").value_or("");
  for (const auto& path : excluded) exclude += "\n/" + replace_all(replace_all(path, "[", "\\["), "*", "\\*");
  write_file(git_dir + "/info/exclude", exclude + '\n');

  // Hooks find their helpers through their own path, so they run from where they are.
  for (const auto& hook : hooks_before_commit) {
    if (!real.has_hook_file(hook)) continue;
    write_file(fmt::format("{}/hooks/{}", git_dir, hook),
               fmt::format("#!/bin/sh\nexec {} \"$@\"\n", shell_quoted(join_path(real.hooks_dir(), hook))), 0755);
  }
}

void set_scratch_head(const std::string& folder, const Head& head) {
  const auto git_dir = folder + "/.git/";
  for (const auto* leftover :
       {"index.lock", "HEAD.lock", "MERGE_HEAD", "CHERRY_PICK_HEAD", "SQUASH_MSG", "refs/heads", "refs/stash"}) {
    remove_path(git_dir + leftover);
  }
  if (!head.branch.empty()) write_file(git_dir + head.branch, head.commit + '\n');
  write_file(git_dir + "HEAD", (head.branch.empty() ? head.commit : "ref: " + head.branch) + '\n');
}

}  // namespace fixwright
