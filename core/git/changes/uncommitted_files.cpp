#include "core/git/changes/uncommitted_files.hpp"

#include "core/base/error.hpp"
#include "core/git/objects.hpp"
#include "core/system/files.hpp"

namespace fixwright {

Strings list_uncommitted_files(const Repository& repository) {
  auto command =
      repository.git().command({"status", "--porcelain", "-z", "--no-renames", "-uall", "--ignore-submodules=all"});
  // Otherwise git would lock the index to refresh it, and the user's own git command could fail meanwhile.
  command.environment["GIT_OPTIONAL_LOCKS"] = "0";
  auto records = nul_separated(Git::output(command));
  // Each record is two status letters, a space and the path.
  for (auto& record : records) record.erase(0, 3);
  return records;
}

std::unordered_set<std::string> ignored_among(const Repository& repository, const Strings& paths) {
  if (paths.empty()) return {};
  // The prefix keeps git from reading a leading colon as part of its pathspec syntax.
  constexpr std::string_view prefix = "./";
  Strings prefixed;
  for (const auto& path : paths) prefixed.push_back(std::string(prefix) + path);
  const auto exit = repository.git().attempt({"check-ignore", "-z", "--stdin"}, nul_terminated(prefixed));
  const bool none_is_ignored = exit.how == Exit::How::exited && exit.status == 1;
  if (!exit.ok() && !none_is_ignored) fail("`git check-ignore` {}: {}", exit.describe(), exit.tail());
  std::unordered_set<std::string> ignored;
  for (const auto& path : nul_separated(exit.out)) ignored.insert(path.substr(prefix.size()));
  return ignored;
}

EntryChanges staged_changes(const Repository& repository, const ObjectId& commit) {
  const auto tree = commit_or_empty_tree(repository, commit);
  return parse_raw_diff(repository.git().output(
      {"diff-index", "--cached", "--raw", "-z", "--no-renames", "--ita-invisible-in-index", tree, "--"}));
}

std::unordered_map<std::string, std::string> staged_renames(const Repository& repository, const ObjectId& commit) {
  return parse_renames(repository.git().output(
      {"diff-index", "--cached", "-M", "-l0", "--diff-filter=R", "--name-status", "-z", commit, "--"}));
}

Strings next_parents(const Repository& repository, const Head& head) {
  if (head.commit.empty()) return {};
  auto parents = split_copies(read_file(repository.git_dir() + "/MERGE_HEAD").value_or(""), '\n');
  parents.insert(parents.begin(), head.commit);
  return parents;
}

}  // namespace fixwright
