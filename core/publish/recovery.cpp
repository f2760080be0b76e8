#include "core/publish/recovery.hpp"

#include "core/base/clock.hpp"
#include "core/base/error.hpp"
#include "core/git/history.hpp"
#include "core/git/locked_index.hpp"
#include "core/git/working_file.hpp"
#include "core/locate/alignment.hpp"
#include "core/publish/debts.hpp"
#include "core/state/journal.hpp"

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

void finish_writes(Project& project, const Journal& journal) {
  for (const auto& write : journal.writes) {
    if (finish_write(project, write)) continue;
    project.warn()(
        fmt::format("an interrupted run could not put its fix into {0}, since you have edited those lines. "
                    "`git diff -- {0}` shows how the file differs.",
                    write.path));
  }
}

void finish_publication(Project& project, const Journal& journal) {
  const auto& repository = project.repository();
  clear_ref_locks(repository, journal);
  for (const auto& write : journal.writes) PendingWrite::clean_up(project.root(), write.path);
  if (journal.to.empty()) return finish_writes(project, journal);
  // If the branch never moved, nothing else did.
  if (in_history(repository.git(), {journal.to}, repository.head().commit).empty()) return;

  LockedIndex lock(repository, project.run_lock->descriptor(), {});
  const auto index = IndexListing::read(repository);
  auto changes = journal.index_after;
  std::erase_if(changes, [&](const auto& change) {
    const auto before = journal.index_before.find(change.first);
    return before == journal.index_before.end() || index.find(change.first) != before->second;
  });
  lock.prepare(changes, index);
  finish_writes(project, journal);
  lock.install();
  project.warn()("finished the commits of an interrupted run.");
}

void recover(Project& project) {
  LockedIndex::clear_leftovers(project.repository());
  if (const auto journal = load_journal(project.state(), journal_file)) {
    finish_publication(project, *journal);
    project.state().remove(journal_file);
  }
  Debts(project).pay_abandoned();
}

}  // namespace

bool finish_write(Project& project, const StoredFix& write) {
  const auto now = read_working_file(project.root(), write.path);
  const auto fix = write.bind(now && now->id() == write.baseline ? now : project.texts().find(write.baseline));
  if (!fix) return false;
  auto file = fix->on_baseline();
  if (now == file.after) return true;
  if (now != file.before) {
    if (!now || fix->action() != Action::edit) return false;
    auto placed = Alignment(fix->baseline(), *now, {}, {&*fix}).place(*fix);
    if (placed.kind != Placement::Kind::fits) return placed.kind == Placement::Kind::present;
    file = FileChange::of(std::move(placed.change));
  }
  return PendingWrite(project.root(), write.path, std::move(file)).write().finish();
}

void take_turn(Project& project, const std::stop_token& stop) {
  constexpr int interval_ms = 20;
  constexpr int tries_before_telling = 100;
  if (project.run_lock) return;
  project.require_repository();
  for (int tries = 0; !(project.run_lock = FileLock::try_take(project.state().path(lock_name))); ++tries) {
    if (stop.stop_requested()) fail("cancelled while waiting for another fixwright. Nothing was changed.");
    if (tries == tries_before_telling) project.warn()("waiting for another fixwright in this repository to finish.");
    sleep_ms(interval_ms);
  }
  recover(project);
  project.refresh();
}

void recover_if_idle(Project& project) {
  const auto& state = project.state();
  if (!state.writable() || project.run_lock ||
      (!exists(state.path(journal_file)) && list_folder(state.path("owed")).empty()))
    return;
  project.run_lock = FileLock::try_take(state.path(lock_name));
  if (!project.run_lock) return;
  recover(project);
  project.run_lock.reset();
  project.refresh();
}

}  // namespace fixwright
