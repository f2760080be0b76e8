#include "core/publish/write_lock.hpp"

#include "core/base/clock.hpp"
#include "core/base/error.hpp"
#include "core/git/locked_index.hpp"
#include "core/publish/deferred_writes.hpp"
#include "core/publish/recovery.hpp"

namespace fixwright {
namespace {

constexpr std::string_view lock_name = "run-lock";

FileLock wait_for_lock(const Workspace& workspace, const std::stop_token& stop) {
  constexpr int interval_ms = 20;
  constexpr int tries_before_warning = 100;
  // This throws outside a repository, where there is no place for the lock.
  workspace.repository();
  for (int tries = 0;; ++tries) {
    if (auto lock = FileLock::try_take(workspace.state.path(lock_name))) return std::move(*lock);
    if (stop.stop_requested()) fail("cancelled while waiting for another fixwright. Nothing was changed.");
    if (tries == tries_before_warning) workspace.warn("waiting for another fixwright in this repository to finish.");
    sleep_ms(interval_ms);
  }
}

bool has_our_index_lock(const Workspace& workspace) {
  return workspace.git && LockedIndex::is_locked_by_fixwright(*workspace.git);
}

}  // namespace

WriteLock::WriteLock(std::shared_ptr<const Workspace> workspace, FileLock lock)
    : workspace_(std::move(workspace)), lock_(std::move(lock)) {
  const auto& directory = workspace_->state;
  LockedIndex::remove_stale_lock(workspace_->repository());
  if (const auto journal = load_journal(directory, journal_file)) {
    finish_interrupted_publication(read(), *journal, descriptor());
    directory.remove(journal_file);
  }
  if (has_deferred_writes(directory)) DeferredWrites(read()).flush_abandoned();
}

WriteLock::WriteLock(const std::shared_ptr<const Workspace>& workspace, const std::stop_token& stop)
    : WriteLock(workspace, wait_for_lock(*workspace, stop)) {}

bool WriteLock::is_index_lock_abandoned(const Workspace& workspace) {
  if (!workspace.state.writable() || !has_our_index_lock(workspace)) return false;
  try {
    return FileLock::try_take(workspace.state.path(lock_name)).has_value();
  } catch (const Error&) {
    return false;  // Without the run lock we could not remove it anyway.
  }
}

void WriteLock::free_index_if_idle(const std::shared_ptr<const Workspace>& workspace) {
  if (has_our_index_lock(*workspace)) recover_if_idle(workspace);
}

void WriteLock::run_if_idle(const Workspace& workspace, const std::function<void()>& action) {
  if (!workspace.state.writable()) return;
  if (const auto lock = FileLock::try_take(workspace.state.path(lock_name))) action();
}

void WriteLock::recover_if_idle(const std::shared_ptr<const Workspace>& workspace) {
  const auto& directory = workspace->state;
  if (!directory.writable()) return;
  if (!exists(directory.path(journal_file)) && !has_deferred_writes(directory) && !has_our_index_lock(*workspace))
    return;
  if (auto lock = FileLock::try_take(directory.path(lock_name))) {
    // The constructor does the recovery.
    const WriteLock held(workspace, std::move(*lock));
  }
}

}  // namespace fixwright
