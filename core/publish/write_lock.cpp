#include "core/publish/write_lock.hpp"

#include "core/base/clock.hpp"
#include "core/base/error.hpp"
#include "core/git/history.hpp"
#include "core/git/locked_index.hpp"
#include "core/git/working_file.hpp"
#include "core/publish/deferred_writes.hpp"
#include "core/state/journal.hpp"
#include "core/tracking/alignment.hpp"

namespace fixwright {
namespace {

constexpr std::string_view lock_name = "run-lock";

/// A ref lock that holds the very commit we were about to publish is ours, left by a git that was killed with us.
void clear_ref_locks(const Repository& repository, const Journal& journal) {
  const auto head_lock = repository.git_dir() + "/HEAD.lock";
  const auto ref_lock =
      journal.from.branch.empty() ? head_lock : join_path(repository.common_dir(), journal.from.branch) + ".lock";
  if (journal.to.empty() || trim(read_file(ref_lock).value_or("")) != journal.to) return;
  remove_path(ref_lock);
  if (file_info(head_lock).size == 0) remove_path(head_lock);
}

void finish_writes(const RepoState& state, const Journal& journal) {
  for (const auto& write : journal.writes) {
    if (finish_write(state, write)) continue;
    state.workspace().warn(
        fmt::format("an interrupted run could not put its fix into {0}, since you have edited those lines. "
                    "`git diff -- {0}` shows how the file differs.",
                    write.path));
  }
}

void finish_publication(const WriteLock& turn, const Journal& journal) {
  const auto state = turn.read();
  const auto& repository = state.workspace().repository();
  clear_ref_locks(repository, journal);
  for (const auto& write : journal.writes) PendingWrite::clean_up(state.root(), write.path);
  if (journal.to.empty()) return finish_writes(state, journal);
  // If the branch never moved, nothing else did.
  if (in_history(repository.git(), {journal.to}, repository.head().commit).empty()) return;

  LockedIndex lock(repository, turn.descriptor(), std::nullopt, {});
  const auto index = IndexListing::read(repository);
  auto changes = journal.index_after;
  std::erase_if(changes, [&](const auto& change) {
    const auto before = journal.index_before.find(change.first);
    return before == journal.index_before.end() || index.find(change.first) != before->second;
  });
  lock.prepare(changes, index);
  finish_writes(state, journal);
  lock.install();
  state.workspace().warn("finished the commits of an interrupted run.");
}

FileLock wait_for_turn(const Workspace& workspace, const std::stop_token& stop) {
  constexpr int interval_ms = 20;
  constexpr int tries_before_telling = 100;
  workspace.repository();
  for (int tries = 0;; ++tries) {
    if (auto lock = FileLock::try_take(workspace.state.path(lock_name))) return std::move(*lock);
    if (stop.stop_requested()) fail("cancelled while waiting for another fixwright. Nothing was changed.");
    if (tries == tries_before_telling) workspace.warn("waiting for another fixwright in this repository to finish.");
    sleep_ms(interval_ms);
  }
}

}  // namespace

bool finish_write(const RepoState& state, const StoredFix& write) {
  const auto now = read_working_file(state.root(), write.path);
  const auto fix = write.bind(now && now->id() == write.baseline ? now : state.kept_text(write.baseline));
  if (!fix) return false;
  auto file = fix->on_baseline();
  if (now == file.after) return true;
  if (now != file.before) {
    if (!now || fix->action() != Action::edit) return false;
    auto placed = Alignment(fix->baseline(), *now, {}, {&*fix}).place(*fix);
    if (placed.kind != Placement::Kind::fits) return placed.kind == Placement::Kind::present;
    file = FileChange::of(std::move(placed.change));
  }
  return PendingWrite(state.root(), write.path, std::move(file)).write().finish();
}

WriteLock::WriteLock(std::shared_ptr<const Workspace> workspace, FileLock lock)
    : workspace_(std::move(workspace)), lock_(std::move(lock)) {
  const auto& directory = workspace_->state;
  LockedIndex::clear_leftovers(workspace_->repository());
  if (const auto journal = load_journal(directory, journal_file)) {
    finish_publication(*this, *journal);
    directory.remove(journal_file);
  }
  if (has_deferred_writes(directory)) DeferredWrites(read()).flush_abandoned();
}

WriteLock::WriteLock(const std::shared_ptr<const Workspace>& workspace, const std::stop_token& stop)
    : WriteLock(workspace, wait_for_turn(*workspace, stop)) {}

void WriteLock::recover_if_idle(const std::shared_ptr<const Workspace>& workspace) {
  const auto& directory = workspace->state;
  if (!directory.writable() || (!exists(directory.path(journal_file)) && !has_deferred_writes(directory))) return;
  if (auto lock = FileLock::try_take(directory.path(lock_name)))
    const WriteLock recovering(workspace, std::move(*lock));
}

}  // namespace fixwright
