#include "core/publish/recovery.hpp"

#include <fmt/core.h>

#include "core/git/history.hpp"
#include "core/git/locked_index.hpp"
#include "core/git/working_file.hpp"
#include "core/tracking/alignment.hpp"

namespace fixwright {
namespace {

/// A ref lock that holds the very commit which we were about to publish was left by a git that was killed with us.
void remove_our_ref_locks(const Repository& repository, const Journal& journal) {
  if (journal.to.empty()) return;
  const auto head_lock = repository.git_dir() + "/HEAD.lock";
  const auto ref_lock =
      journal.from.branch.empty() ? head_lock : join_path(repository.common_dir(), journal.from.branch) + ".lock";
  if (trim(read_file(ref_lock).value_or("")) != journal.to) return;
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

/// Returns the journal's changes to those entries of `index` that nobody has changed since.
EntryChanges changes_still_due(const Journal& journal, const IndexListing& index) {
  auto changes = journal.index_after;
  std::erase_if(changes, [&](const auto& change) {
    const auto before = journal.index_before.find(change.first);
    return before == journal.index_before.end() || index.find(change.first) != before->second;
  });
  return changes;
}

}  // namespace

void finish_interrupted_publication(const RepoState& state, const Journal& journal, int write_lock) {
  const auto& repository = state.workspace().repository();
  remove_our_ref_locks(repository, journal);
  for (const auto& write : journal.writes) PendingWrite::clean_up(state.root(), write.path);
  // The branch moves first, so if it never moved then nothing else has changed.
  const bool commits = !journal.to.empty();
  if (commits && in_history(repository.git(), {journal.to}, repository.head().commit).empty()) return;
  finish_writes(state, journal);
  if (!journal.index_after.empty()) apply_index_changes(repository, journal, write_lock);
  if (commits) state.workspace().warn("finished the commits of an interrupted run.");
}

void apply_index_changes(const Repository& repository, const Journal& journal, int write_lock) {
  LockedIndex lock(repository, write_lock, std::nullopt, {});
  const auto index = IndexListing::read(repository);
  auto changes = changes_still_due(journal, index);
  // Without a commit nothing refers to the new blobs, so `git gc` may have removed them.
  std::erase_if(changes, [&](const auto& change) {
    return journal.to.empty() && change.second && !repository.git().attempt({"cat-file", "-e", change.second->id}).ok();
  });
  lock.prepare(changes, index);
  lock.install();
}

bool finish_write(const RepoState& state, const StoredFix& write) {
  const auto current = read_working_file(state.root(), write.path);
  const bool is_baseline = current && current->id() == write.baseline;
  const auto fix = write.bind(is_baseline ? current : state.stored_text(write.baseline));
  if (!fix) return false;
  auto change = fix->on_baseline();
  if (current == change.after) return true;
  if (current != change.before) {
    if (!current || fix->action() != Action::edit) return false;
    auto placed = Alignment(fix->baseline(), *current, {}, {&*fix}).place(*fix);
    if (placed.kind != Placement::Kind::fits) return placed.kind == Placement::Kind::present;
    change = FileChange::of(std::move(placed.change));
  }
  return PendingWrite(state.root(), write.path, std::move(change)).write().finish();
}

}  // namespace fixwright
