#include "core/git/scratch/scratch_repository.hpp"

#include <unistd.h>

#include <algorithm>
#include <array>

#include "core/base/characters.hpp"
#include "core/git/scratch/scratch_config.hpp"
#include "core/system/copy_file.hpp"
#include "core/system/files.hpp"

namespace fixwright {
namespace {

/// Returns whether an entry of the git directory was made by neither git nor us. git-crypt keeps its keys in one.
bool belongs_to_third_party(const std::string& name) {
  constexpr std::array known{"branches",    "commondir", "common",   "fixwright", "gitdir",   "hooks",
                             "info",        "lfs",       "locked",   "logs",      "modules",  "objects",
                             "packed-refs", "refs",      "reftable", "remotes",   "rr-cache", "sequencer",
                             "shallow",     "worktrees", "config",   "index"};
  constexpr std::array known_prefixes{"config.", "index.", "sharedindex.", "gc.", "rebase-", "fsmonitor"};
  const bool is_pseudo_ref = std::ranges::all_of(name, [](char c) { return c == '_' || is_upper(c); });
  return !is_pseudo_ref && !name.ends_with(".lock") && std::ranges::find(known, name) == known.end() &&
         std::ranges::none_of(known_prefixes, [&](const char* prefix) { return name.starts_with(prefix); });
}

/// Returns whether the directory holds only files and directories, and whether those fit into `budget`, which counts
/// bytes and is reduced by their size.
bool fits_into(const std::string& directory, std::uint64_t& budget) {
  constexpr std::uint64_t bytes_per_entry = 16384;
  for (const auto& name : list_directory(directory)) {
    const auto path = join_path(directory, name);
    const auto info = file_info(path);
    const auto cost = info.size + bytes_per_entry;
    if (cost > budget) return false;
    budget -= cost;
    if (info.kind == FileKind::regular) continue;
    if (info.kind != FileKind::directory || !fits_into(path, budget)) return false;
  }
  return true;
}

void copy_directory(const std::string& from, const std::string& to) {
  make_directories(to);
  for (const auto& name : list_directory(from)) {
    const auto path = join_path(from, name);
    const auto info = file_info(path);
    if (info.kind == FileKind::directory) copy_directory(path, join_path(to, name));
    if (info.kind == FileKind::regular) copy_regular_file(path, join_path(to, name), info);
  }
}

/// A filter such as git-annex keeps a file's content in its directory, so what it stores for a commit must reach the
/// user's. Git LFS has a setting for that.
bool may_have_filter_storage(const Repository& real) {
  return std::ranges::any_of(real.config(), [](const auto& setting) {
    return setting.first.starts_with("filter.") && !setting.first.starts_with("filter.lfs.");
  });
}

void import_directory(const Repository& real, const std::string& from, const std::string& to) {
  std::uint64_t budget = 16U << 20U;
  if (!may_have_filter_storage(real) && fits_into(from, budget)) {
    copy_directory(from, to);
  } else {
    make_link(from, to);
  }
}

/// Brings such directories and files into the scratch repository, because filters and hooks may need them.
void import_third_party_files(const Repository& real, const std::string& git_dir) {
  constexpr std::uint64_t max_file_size = 1U << 20U;
  for (const auto& real_git_dir : {real.git_dir(), real.common_dir()}) {
    for (const auto& name : list_directory(real_git_dir)) {
      const auto from = join_path(real_git_dir, name);
      const auto to = join_path(git_dir, name);
      // A directory that holds the hooks is left out: hooks may locate the project from their own path, so
      // `ScratchHooks` copies it for each commit.
      if (!belongs_to_third_party(name) || exists(to) || path_below(from, real.hooks_dir())) continue;
      const auto info = file_info(from, Links::follow);
      if (info.kind == FileKind::directory) import_directory(real, from, to);
      if (info.kind == FileKind::regular && info.size <= max_file_size && ::access(from.c_str(), R_OK) == 0)
        write_file(to, read_file(from).value_or(""), info.permissions);
    }
  }
}

/// Removes the index if the filter, line-ending or sparse settings have changed, as they do after `git-crypt unlock`.
/// Otherwise git would keep the files that it checked out under the old settings.
void drop_outdated_index(const Repository& real, const std::string& git_dir) {
  Digest settings;
  for (const auto& [key, value] : real.config()) {
    if (key.starts_with("filter.") || key.starts_with("core.sparse") || key == "core.autocrlf" || key == "core.eol")
      settings.add(key).add(value);
  }
  const auto record = git_dir + "/fixwright/checkout-settings";
  if (read_file(record) == settings.hex()) return;
  remove_path(git_dir + "/index");
  write_file(record, settings.hex());
}

}  // namespace

void make_scratch_repository(const Repository& real, const std::string& directory, const Strings& excluded) {
  const auto git_dir = directory + "/.git";
  // The index is kept, so that git rewrites only the files that differ, and builds stay incremental.
  if (file_info(git_dir).kind != FileKind::directory) remove_path(git_dir);
  for (const auto& name : list_directory(git_dir)) {
    if (name != "index" && name != "fixwright") remove_path(join_path(git_dir, name));
  }
  make_directories(git_dir + "/refs");
  make_directories(git_dir + "/objects/pack");
  write_file(git_dir + "/objects/info/alternates", real.objects_dir() + '\n');
  write_scratch_config(real, directory);
  write_file(git_dir + "/packed-refs", real.git().output({"for-each-ref", "--format=%(objectname) %(refname)",
                                                          "refs/heads", "refs/remotes", "refs/tags"}));
  for (const auto* name : {"shallow", "info/attributes"}) {
    if (const auto bytes = read_file(join_path(real.common_dir(), name))) write_file(join_path(git_dir, name), *bytes);
  }
  auto exclude = read_file(real.common_dir() + "/info/exclude").value_or("") + '\n' +
                 read_file(git_dir + "/fixwright/exclude").value_or("");
  for (const auto& path : excluded) exclude += '\n' + ignore_pattern(path);
  write_file(git_dir + "/info/exclude", exclude + '\n');
  if (const auto patterns = read_file(real.git_dir() + "/info/sparse-checkout"))
    write_file(git_dir + "/info/sparse-checkout", *patterns);
  make_directories(git_dir + "/hooks");
  import_third_party_files(real, git_dir);
  drop_outdated_index(real, git_dir);
}

Git scratch_git(const std::string& directory) {
  // If a command deletes .git, git must not search the parent directories for a repository. Inherited `git -c` settings
  // are dropped, because the copied config already contains them.
  return Git(directory, {{"GIT_CEILING_DIRECTORIES", parent_of(directory)},
                         {"GIT_CONFIG_COUNT", std::nullopt},
                         {"GIT_CONFIG_PARAMETERS", "'core.hooksPath=/dev/null'"}});
}

void distrust_scratch_index(const std::string& directory) {
  remove_path(directory + "/.git/fixwright/checkout-settings");
}

std::string ignore_pattern(const std::string& path) {
  std::string pattern = "/";
  for (const char c : path) {
    if (contains("[*?\\ ", {&c, 1})) pattern += '\\';
    pattern += c;
  }
  return pattern;
}

void set_scratch_head(const std::string& directory, const Head& head) {
  const auto git_dir = directory + "/.git/";
  for (const auto* leftover :
       {"index.lock", "HEAD.lock", "MERGE_HEAD", "CHERRY_PICK_HEAD", "SQUASH_MSG", "refs/heads", "refs/stash"}) {
    remove_path(git_dir + leftover);
  }
  // Before the first commit, the branch has no file.
  if (!head.branch.empty() && !head.commit.empty()) write_file(git_dir + head.branch, head.commit + '\n');
  write_file(git_dir + "HEAD", (head.branch.empty() ? head.commit : "ref: " + head.branch) + '\n');
}

}  // namespace fixwright
