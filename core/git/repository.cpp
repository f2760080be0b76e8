#include "core/git/repository.hpp"

#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <future>
#include <ranges>

#include "core/base/error.hpp"
#include "core/git/configured_hooks.hpp"
#include "core/system/files.hpp"
#include "core/system/paths.hpp"

namespace fixwright {

namespace {

/// Explains why `git rev-parse` found no usable repository in `directory`.
std::string describe_missing_repository(const std::string& directory, const Exit& rev_parse) {
  if (contains(rev_parse.err, "not a git repository")) {
    return fmt::format("{} is not in a git repository. Change to one, or run `git init` and commit your files.",
                       directory);
  }
  return fmt::format("git cannot work in {}: {}", directory,
                     rev_parse.ok() ? "fixwright needs git 2.31 or newer. Upgrade git." : rev_parse.tail());
}

}  // namespace

Result<Repository> Repository::find(const std::string& directory) {
  // If a work tree is separate from its git directory, only these two variables connect them.
  Environment location_variables;
  for (const auto* name : {"GIT_DIR", "GIT_WORK_TREE"}) {
    if (const char* value = std::getenv(name))
      location_variables[name] = real_path(join_path(current_directory(), value));
  }
  auto config = std::async(std::launch::async, [git = Git(directory, location_variables)] {
    return git.output({"config", "--list", "-z"});
  });
  const auto found =
      Git(directory, location_variables)
          .attempt({"rev-parse", "--path-format=absolute", "--show-toplevel", "--git-dir", "--git-common-dir",
                    "--git-path", "hooks", "--git-path", "objects", "--show-object-format"});
  const auto lines = split(found.out, '\n');
  if (!found.ok() || lines.size() != 6)
    return Refusal{Code::commit_failed, describe_missing_repository(directory, found)};
  if (!location_variables.empty())
    location_variables = {{"GIT_WORK_TREE", std::string(lines[0])}, {"GIT_DIR", std::string(lines[1])}};
  Repository repository{Git(std::string(lines[0]), location_variables)};
  repository.git_dir_ = lines[1];
  repository.common_dir_ = lines[2];
  repository.hooks_dir_ = lines[3];
  repository.objects_dir_ = lines[4];
  repository.index_file_ = repository.git_dir_ + "/index";
  repository.hash_kind_ = lines[5] == "sha256" ? HashKind::sha256 : HashKind::sha1;
  for (const auto& entry : nul_separated(config.get())) {
    // An entry is "KEY\nVALUE". A key without a value means true.
    const auto end = entry.find('\n');
    repository.config_.emplace_back(entry.substr(0, end), end == std::string::npos ? "true" : entry.substr(end + 1));
  }
  return repository;
}

Repository Repository::with_index_file(const std::string& path) const {
  auto repository = *this;
  repository.index_file_ = path;
  repository.git_ = git_.with_variable("GIT_INDEX_FILE", path);
  return repository;
}

Repository Repository::with_index_of_hook() const {
  const char* path = std::getenv("GIT_INDEX_FILE");
  if (path == nullptr || *path == '\0') return *this;
  return with_index_file(normal_path(join_path(root(), path)));
}

std::optional<std::string> Repository::pending_real_index() const {
  auto pending = git_dir_ + "/index.lock";
  if (!name_of(index_file_).starts_with("next-index-") || !exists(pending)) return std::nullopt;
  return pending;
}

std::string Repository::config_value(std::string_view key) const {
  const auto found =
      std::find_if(config_.rbegin(), config_.rend(), [&](const auto& entry) { return entry.first == key; });
  return found == config_.rend() ? std::string() : found->second;
}

bool Repository::config_flag(std::string_view key, bool fallback) const {
  const auto word = lower(config_value(key));
  if (word.empty()) return fallback;
  return word == "true" || word == "yes" || word == "on" || parse_integer(word).value_or(0) != 0;
}

Head Repository::head() const {
  const auto found = git_.attempt({"rev-parse", "HEAD", "--symbolic-full-name", "HEAD", "--"});
  const auto lines = split(found.out, '\n');
  if (!found.ok() || lines.size() < 2) return {{}, std::string(trim(git_.attempt({"symbolic-ref", "-q", "HEAD"}).out))};
  return {std::string(lines[0]), lines[1] == "HEAD" ? std::string() : std::string(lines[1])};
}

Identity Repository::identity() const {
  const auto read_variable = [&](const char* variable) {
    const auto answer = git_.attempt({"var", variable});
    if (!answer.ok()) {
      fail(
          "git does not know who is committing. Run `git config user.name NAME` and `git config user.email ADDRESS`, "
          "or set GIT_AUTHOR_NAME, GIT_AUTHOR_EMAIL, GIT_COMMITTER_NAME and GIT_COMMITTER_EMAIL.");
    }
    return std::string(trim(answer.out));
  };
  return {read_variable("GIT_AUTHOR_IDENT"), read_variable("GIT_COMMITTER_IDENT")};
}

std::string Repository::operation_in_progress() const {
  constexpr auto markers =
      std::to_array<std::pair<const char*, const char*>>({{"rebase-apply/applying", "`git am`"},
                                                          {"rebase-apply", "a rebase"},
                                                          {"rebase-merge", "a rebase"},
                                                          {"MERGE_HEAD", "a merge"},
                                                          {"CHERRY_PICK_HEAD", "a cherry-pick"},
                                                          {"REVERT_HEAD", "a revert"},
                                                          {"sequencer/todo", "a cherry-pick or revert"},
                                                          {"BISECT_LOG", "a bisect"}});
  for (const auto& [marker, operation] : markers) {
    if (exists(join_path(git_dir_, marker))) return operation;
  }
  // The reftable backend stores these two markers as refs, not as files.
  if (config_value("extensions.refstorage") == "reftable") {
    if (git_.attempt({"rev-parse", "-q", "--verify", "CHERRY_PICK_HEAD"}).ok()) return "a cherry-pick";
    if (git_.attempt({"rev-parse", "-q", "--verify", "REVERT_HEAD"}).ok()) return "a revert";
  }
  return {};
}

bool Repository::has_hook_file(std::string_view name) const {
  return ::access(join_path(hooks_dir_, name).c_str(), X_OK) == 0;
}

bool Repository::has_hook(std::string_view name) const {
  return has_hook_file(name) || !configured_hook_commands(*this, {std::string(name)}).empty();
}

}  // namespace fixwright
