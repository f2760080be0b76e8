#include "core/app/watch/deferred_write_store.hpp"

#include "core/publish/deferred_writes.hpp"

namespace fixwright {

RepoState DeferredWriteStore::read_state() const {
  // The warnings of opening a workspace are dropped here, because `Engine::watch` reports them.
  return RepoState(Workspace::open(directory_, [](const std::string&) {}));
}

void DeferredWriteStore::attach_editor() {
  const std::scoped_lock lock(mutex_);
  if (editor_lock_) return;
  const auto state = read_state();
  if (!state.workspace().state.writable()) return;
  DeferredWrites(state).flush_abandoned();
  editor_lock_ = DeferredWrites::editor_lock(state.workspace().state);
}

Strings DeferredWriteStore::take_over() {
  // Editors poll this. The watch's state directory lets most calls return without opening the workspace.
  const auto state_directory = watch_.state_directory();
  const std::scoped_lock lock(mutex_);
  if (editor_lock_ || (state_directory && !has_deferred_writes(*state_directory))) return {};
  const auto state = read_state();
  if (!state.workspace().state.writable()) return {};
  auto paths = DeferredWrites(state).abandoned();
  if (!paths.empty()) editor_lock_ = DeferredWrites::editor_lock(state.workspace().state);
  return paths;
}

std::optional<FileChange> DeferredWriteStore::find(const std::string& path) {
  const std::scoped_lock lock(mutex_);
  const auto state = read_state();
  return DeferredWrites(state).pending(path, state.disk_text(path));
}

void DeferredWriteStore::flush(const std::string& path) {
  const std::scoped_lock lock(mutex_);
  DeferredWrites(read_state()).flush(path);
}

void DeferredWriteStore::cancel(const std::string& path) {
  const std::scoped_lock lock(mutex_);
  DeferredWrites(read_state()).cancel(path);
}

void DeferredWriteStore::drop_obsolete() {
  const std::scoped_lock lock(mutex_);
  DeferredWrites(read_state()).drop_obsolete();
}

}  // namespace fixwright
