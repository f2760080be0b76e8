#include "core/git/locked_index.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>

#include "core/base/clock.hpp"
#include "core/base/error.hpp"
#include "core/git/index_file.hpp"
#include "core/git/objects.hpp"
#include "core/git/working_file.hpp"
#include "core/system/files.hpp"
#include "core/system/group_access.hpp"

namespace fixwright {
namespace {

constexpr double patience_seconds = 10;
constexpr std::string_view signature = "held by fixwright\n";

std::string lock_file(const Repository& repository) {
  return repository.index_file() + ".lock";
}
std::string token_file(const Repository& repository) {
  return repository.git_dir() + "/fixwright/index-lock";
}
/// Beside the real index, where a split index finds its shared part.
std::string draft_file(const Repository& repository) {
  return repository.index_file() + ".fixwright";
}

bool try_lock(const Repository& repository) {
  const auto lock = lock_file(repository);
  if (::link(token_file(repository).c_str(), lock.c_str()) == 0) return true;
  if (errno == EEXIST) return false;
  // Some file systems have no hard links. There the content alone marks the lock as ours.
  const Descriptor file(::open(lock.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666));
  if (!file && errno != EEXIST) fail_on_file("create", lock);
  if (file) write_all(file.get(), signature, lock);
  return static_cast<bool>(file);
}

}  // namespace

LockedIndex::LockedIndex(const Repository& repository, int run_lock, const std::optional<PublishingHooks>& hooks,
                         const std::stop_token& stop)
    : repository_(repository), run_lock_(run_lock), runs_hooks_(hooks) {
  write_file(token_file(repository), signature);
  open_to_group(repository.git_dir(), token_file(repository));
  for (const double started = steady_seconds(); !try_lock(repository); sleep_ms(20)) {
    if (steady_seconds() - started > patience_seconds || stop.stop_requested()) {
      fail("another process holds {}. Let it finish; if no git is running, remove that file.", lock_file(repository));
    }
  }
}

LockedIndex::~LockedIndex() {
  clear_leftovers(repository_);
}

void LockedIndex::clear_leftovers(const Repository& repository) {
  remove_path(draft_file(repository));
  remove_path(draft_file(repository) + ".lock");
  const auto lock = lock_file(repository);
  try {
    if (file_info(lock).size == signature.size() && read_file(lock) == signature) remove_path(lock);
  } catch (const Error&) {
    return;  // A lock that we cannot read is not ours.
  }
}

Command LockedIndex::command(Strings arguments, std::string input) const {
  if (!runs_hooks_) arguments.insert(arguments.begin(), {"-c", "core.hooksPath=/dev/null"});
  auto command = repository_.git().command(std::move(arguments), std::move(input));
  command.inherited_descriptor = run_lock_;
  return command;
}

Command LockedIndex::on_draft(Strings arguments, std::string input) const {
  auto drafting = command(std::move(arguments), std::move(input));
  drafting.environment["GIT_INDEX_FILE"] = draft_file(repository_);
  return drafting;
}

void LockedIndex::prepare(const EntryChanges& changes, const IndexListing& current) {
  const auto draft = draft_file(repository_);
  if (const auto bytes = read_file(repository_.index_file())) {
    write_file(draft, *bytes);
    // git compares the index's own time with its entries', to catch files changed in the same instant.
    set_modified(draft, file_info(repository_.index_file()).modified_ns);
  }
  changes_ = changes;
  std::string records;
  Strings skipped;
  Strings assumed;
  const ObjectId no_object(repository_.hash_kind() == HashKind::sha1 ? 40 : 64, '0');
  for (const auto& [path, entry] : changes) {
    records += fmt::format("{:o} {}\t{}{}", entry ? static_cast<unsigned>(entry->mode) : 0U,
                           entry ? entry->id : no_object, path, '\0');
    if (entry && current.skips_worktree(path)) skipped.push_back(path);
    if (entry && current.assumes_unchanged(path)) assumed.push_back(path);
  }
  const auto update = [&](const char* flag, const char* source, std::string input) {
    if (input.empty()) return;
    // In a sparse index git 2.39 adds an entry beside the directory that holds it. `install` makes it sparse again.
    Git::output(on_draft({"-c", "index.sparse=false", "update-index", flag, "-z", source}, std::move(input)));
  };
  update("--add", "--index-info", records);
  update("--skip-worktree", "--stdin", nul_terminated(skipped));
  update("--assume-unchanged", "--stdin", nul_terminated(assumed));
}

void LockedIndex::move_branch(const ObjectId& from, const ObjectId& to, const std::string& reason) const {
  Git::output(command({"update-ref", "-m", reason, "HEAD", to, from}));
}

bool LockedIndex::refresh_plain_files() const {
  const auto draft = draft_file(repository_);
  const auto written = file_info(draft);
  auto index = IndexFile::parse(read_file(draft).value_or(""), repository_.hash_kind());
  if (!index || repository_.config_flag("core.sparsecheckout")) return false;
  for (const auto& [path, entry] : changes_) {
    if (!entry) continue;
    const auto place = index->find(path);
    struct stat status {};
    // The status comes first, so that a save in between leaves it out of date.
    if (!place || ::lstat(join_path(repository_.root(), path).c_str(), &status) != 0) return false;
    const auto text = read_working_file(repository_.root(), path);
    if (!text || object_id(repository_.hash_kind(), ObjectType::blob, *text) != to_hex(index->id(*place))) return false;
    index->set_status(*place, status);
  }
  const auto refreshed = draft + ".lock";
  try {
    write_file(refreshed, index->finish());
    ::chmod(refreshed.c_str(), written.permissions);
    // git has looked for files that changed in the instant of this time, and of no later one.
    set_modified(refreshed, written.modified_ns);
    rename_file(refreshed, draft);
  } catch (const Error&) {
    remove_path(refreshed);
    return false;
  }
  return true;
}

void LockedIndex::install() {
  // Without this, git's plumbing would call the files modified. If it fails, the next `git status` catches up.
  if (!refresh_plain_files())
    execute(on_draft({"update-index", "-q", "--ignore-submodules", "--ignore-missing", "--refresh"}));
  rename_file(draft_file(repository_), repository_.index_file());
}

}  // namespace fixwright
