#include "core/git/locked_index.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>

#include "core/base/clock.hpp"
#include "core/base/error.hpp"
#include "core/exec/launch.hpp"
#include "core/git/configured_hooks.hpp"
#include "core/git/index_file.hpp"
#include "core/git/objects.hpp"
#include "core/git/working_file.hpp"
#include "core/system/files.hpp"
#include "core/system/group_access.hpp"

namespace fixwright {
namespace {

constexpr double lock_timeout_seconds = 10;
constexpr std::string_view lock_content = "held by fixwright\n";

std::string lock_file(const Repository& repository) {
  return repository.index_file() + ".lock";
}
/// The lock is a hard link to this file.
std::string token_file(const Repository& repository) {
  return repository.git_dir() + "/fixwright/index-lock";
}
/// The next index is in the same directory as the real one, because a split index looks for its shared file there.
std::string next_index_file(const Repository& repository) {
  return repository.index_file() + ".fixwright";
}

bool try_lock(const Repository& repository) {
  const auto lock = lock_file(repository);
  if (::link(token_file(repository).c_str(), lock.c_str()) == 0) return true;
  if (errno == EEXIST) return false;
  // Some file systems have no hard links. There we create the lock and then write its content.
  const Descriptor file(::open(lock.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666));
  if (!file && errno != EEXIST) fail_on_file("create", lock);
  if (file) write_all(file.get(), lock_content, lock);
  return static_cast<bool>(file);
}

}  // namespace

LockedIndex::LockedIndex(const Repository& repository, int run_lock, const std::optional<PublishingHooks>& hooks,
                         const std::stop_token& stop)
    : repository_(repository), run_lock_(run_lock), runs_hooks_(hooks) {
  write_file(token_file(repository), lock_content);
  grant_group_access(repository.git_dir(), token_file(repository));
  for (const double started = steady_seconds(); !try_lock(repository); sleep_ms(20)) {
    if (steady_seconds() - started > lock_timeout_seconds || stop.stop_requested()) {
      fail("another process holds {}. Let it finish; if no git is running, remove that file.", lock_file(repository));
    }
  }
}

LockedIndex::~LockedIndex() {
  remove_stale_lock(repository_);
}

void LockedIndex::remove_stale_lock(const Repository& repository) {
  remove_path(next_index_file(repository));
  remove_path(next_index_file(repository) + ".lock");
  if (is_locked_by_fixwright(repository)) remove_path(lock_file(repository));
}

bool LockedIndex::is_locked_by_fixwright(const Repository& repository) {
  const auto lock = lock_file(repository);
  try {
    return file_info(lock).size == lock_content.size() && read_file(lock) == lock_content;
  } catch (const Error&) {
    return false;  // A lock that we cannot read is not ours.
  }
}

Command LockedIndex::command(Strings arguments, std::string input) const {
  const auto options = runs_hooks_ ? Strings() : options_without_hooks(repository_);
  arguments.insert(arguments.begin(), options.begin(), options.end());
  auto command = repository_.git().command(std::move(arguments), std::move(input));
  command.inherited_descriptor = run_lock_;
  const bool starts_programs = repository_.has_hook("reference-transaction") ||
                               repository_.has_hook("post-index-change") ||
                               !repository_.config_value("core.fsmonitor").empty();
  if (starts_programs) {
    // A shell holds the lock in git's place, because git would pass it on to a hook's background processes.
    command.arguments[0] = fmt::format(R"(git "$0" "$@" {}>&-; exit $?)", extra_descriptor);
    command.arguments.insert(command.arguments.begin(), {"sh", "-c"});
  }
  return command;
}

Command LockedIndex::command_on_next_index(Strings arguments, std::string input) const {
  auto redirected = command(std::move(arguments), std::move(input));
  redirected.environment["GIT_INDEX_FILE"] = next_index_file(repository_);
  return redirected;
}

void LockedIndex::prepare(const EntryChanges& changes, const IndexListing& current) {
  const auto next_index = next_index_file(repository_);
  if (const auto bytes = read_file(repository_.index_file())) {
    write_file(next_index, *bytes);
    // The copy keeps the modification time, because git compares it with the entries' times to detect files that
    // changed just as the index was written ("racily clean" entries).
    set_modified(next_index, file_info(repository_.index_file()).modified_ns);
  }
  changes_ = changes;
  std::string records;
  Strings skipped;
  Strings assumed;
  const ObjectId no_object(repository_.hash_kind() == HashKind::sha1 ? 40 : 64, '0');
  for (const auto& [path, entry] : changes) {
    // Mode 0 removes the entry.
    const auto mode = entry ? static_cast<unsigned>(entry->mode) : 0U;
    records += fmt::format("{:o} {}\t{}{}", mode, entry ? entry->id : no_object, path, '\0');
    if (entry && current.skips_worktree(path)) skipped.push_back(path);
    if (entry && current.assumes_unchanged(path)) assumed.push_back(path);
  }
  const auto update = [&](const char* flag, const char* source, std::string input) {
    if (input.empty()) return;
    // In a sparse index, git 2.39 would add the entry next to the directory entry that already contains it. So the
    // index is expanded here, and `install` makes it sparse again.
    Git::output(
        command_on_next_index({"-c", "index.sparse=false", "update-index", flag, "-z", source}, std::move(input)));
  };
  update("--add", "--index-info", records);
  update("--skip-worktree", "--stdin", nul_terminated(skipped));
  update("--assume-unchanged", "--stdin", nul_terminated(assumed));
}

void LockedIndex::move_branch(const ObjectId& from, const ObjectId& to, const std::string& reason) const {
  Git::output(command({"update-ref", "-m", reason, "HEAD", to, from}));
}

bool LockedIndex::try_refresh_without_git() const {
  const auto next_index = next_index_file(repository_);
  const auto original = file_info(next_index);
  auto index = IndexFile::parse(read_file(next_index).value_or(""), repository_.hash_kind());
  if (!index || repository_.config_flag("core.sparsecheckout")) return false;
  for (const auto& [path, entry] : changes_) {
    if (!entry) continue;
    const auto position = index->find(path);
    struct stat status {};
    // The file is stat'ed before it is read. If the user saves in between, the stat data is out of date, and git will
    // notice the change.
    if (!position || ::lstat(join_path(repository_.root(), path).c_str(), &status) != 0) return false;
    const auto text = read_working_file(repository_.root(), path);
    if (!text || object_id(repository_.hash_kind(), ObjectType::blob, *text) != to_hex(index->id(*position)))
      return false;
    index->set_status(*position, status);
  }
  const auto refreshed = next_index + ".lock";
  try {
    write_file(refreshed, index->finish());
    ::chmod(refreshed.c_str(), original.permissions);
    // git checked for racily clean entries against the original time. A later time would hide such entries.
    set_modified(refreshed, original.modified_ns);
    rename_file(refreshed, next_index);
  } catch (const Error&) {
    remove_path(refreshed);
    return false;
  }
  return true;
}

/// A refresh of the whole index looks at every file, but git is slow to match many paths.
Strings LockedIndex::refresh_arguments() const {
  constexpr std::size_t max_named_paths = 16;
  if (changes_.size() > max_named_paths || repository_.config_flag("core.sparsecheckout"))
    return {"update-index", "-q", "--ignore-submodules", "--ignore-missing", "--refresh"};
  Strings arguments{"--literal-pathspecs", "add", "--refresh", "--"};
  for (const auto& [path, entry] : changes_) {
    if (entry) arguments.push_back(path);
  }
  return arguments;
}

void LockedIndex::install() {
  // Without new stat data, git's plumbing commands would report the files as modified. A failure is harmless, because
  // the next `git status` refreshes the index.
  if (!try_refresh_without_git()) execute(command_on_next_index(refresh_arguments()));
  rename_file(next_index_file(repository_), repository_.index_file());
}

}  // namespace fixwright
