#include "core/publish/deferred_writes.hpp"

#include "core/base/digest.hpp"
#include "core/git/working_file.hpp"
#include "core/state/journal.hpp"

namespace fixwright {
namespace {

constexpr std::string_view editor_lock_name = "editor-lock";
constexpr std::string_view writes_directory = "owed";

std::string state_file_for(const std::string& path) {
  return join_path(writes_directory, Digest().add(path).hex() + ".json");
}

}  // namespace

bool has_deferred_writes(const StateDirectory& directory) {
  return !list_directory(directory.path(writes_directory)).empty();
}

DeferredWrites::DeferredWrites(const RepoState& state) : state_(state) {
  if (!state.workspace().git) return;
  const auto& directory = state.workspace().state;
  for (const auto& name : list_directory(directory.path(writes_directory))) {
    if (!name.ends_with(".json")) continue;
    const auto journal = load_journal(directory, join_path(writes_directory, name));
    if (journal && !journal->writes.empty()) writes_[journal->writes[0].path] = journal->writes[0];
  }
}

std::optional<FileChange> DeferredWrites::pending(const std::string& path, const FileText& disk) const {
  const auto write = writes_.find(path);
  if (write == writes_.end()) return std::nullopt;
  const auto fix = write->second.bind(disk.value_or(Text()));
  if (!fix) return std::nullopt;
  const bool expects_a_file = fix->action() != Action::create;
  if (disk.has_value() != expects_a_file || disk == state_.head_text(path)) return std::nullopt;
  return fix->on_baseline();
}

void DeferredWrites::record(const std::string& path, const FileChange& change) {
  writes_[path] = StoredFix::of(FileFix::of(path, change));
  save_journal(state_.workspace().state, state_file_for(path), {.writes = {writes_[path]}});
}

void DeferredWrites::cancel(const std::string& path) {
  if (writes_.erase(path) > 0) state_.workspace().state.remove(state_file_for(path));
}

void DeferredWrites::drop_obsolete() {
  Strings obsolete;
  for (const auto& [path, write] : writes_) {
    if (!pending(path, read_working_file(state_.root(), path))) obsolete.push_back(path);
  }
  for (const auto& path : obsolete) cancel(path);
}

void DeferredWrites::flush(const std::string& path) {
  if (!writes_.contains(path)) return;
  if (auto change = pending(path, read_working_file(state_.root(), path)))
    PendingWrite(state_.root(), path, std::move(*change)).write().finish();
  cancel(path);
}

Strings DeferredWrites::abandoned() const {
  if (writes_.empty() || !FileLock::try_take(state_.workspace().state.path(editor_lock_name))) return {};
  Strings paths;
  for (const auto& [path, write] : writes_) paths.push_back(path);
  return paths;
}

void DeferredWrites::flush_abandoned() {
  for (const auto& path : abandoned()) flush(path);
}

FileLock DeferredWrites::editor_lock(const StateDirectory& state) {
  return FileLock::wait_for(state.path(editor_lock_name), FileLock::Sharing::shared);
}

}  // namespace fixwright
