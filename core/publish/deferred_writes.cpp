#include "core/publish/deferred_writes.hpp"

#include "core/git/working_file.hpp"
#include "core/state/journal.hpp"

namespace fixwright {
namespace {

constexpr std::string_view editor_lock_name = "editor-lock";

std::string file_for(const std::string& path) {
  return "owed/" + Digest().add(path).hex() + ".json";
}

}  // namespace

bool has_deferred_writes(const StateDirectory& directory) {
  return !list_directory(directory.path("owed")).empty();
}

DeferredWrites::DeferredWrites(const RepoState& state) : state_(state) {
  if (!state.workspace().git) return;
  for (const auto& name : list_directory(state.workspace().state.path("owed"))) {
    const auto journal = name.ends_with(".json") ? load_journal(state.workspace().state, "owed/" + name) : std::nullopt;
    if (journal && !journal->writes.empty()) deferred_[journal->writes[0].path] = journal->writes[0];
  }
}

std::optional<FileChange> DeferredWrites::owed(const std::string& path, const FileText& disk) const {
  const auto debt = deferred_.find(path);
  const auto fix = debt == deferred_.end() ? std::nullopt : debt->second.bind(disk.value_or(Text()));
  if (!fix || disk.has_value() == (fix->action() == Action::create)) return std::nullopt;
  if (disk == state_.head_text(path)) return std::nullopt;
  return fix->on_baseline();
}

void DeferredWrites::record(const std::string& path, const FileChange& change) {
  const auto& debt = deferred_[path] = StoredFix::of(FileFix::of(path, change));
  save_journal(state_.workspace().state, file_for(path), {.writes = {debt}});
}

void DeferredWrites::cancel(const std::string& path) {
  if (deferred_.erase(path) > 0) state_.workspace().state.remove(file_for(path));
}

void DeferredWrites::drop_obsolete() {
  for (const auto& debt : std::map(deferred_)) {
    if (!owed(debt.first, read_working_file(state_.root(), debt.first))) cancel(debt.first);
  }
}

void DeferredWrites::flush(const std::string& path) {
  if (!deferred_.contains(path)) return;
  if (auto change = owed(path, read_working_file(state_.root(), path)))
    PendingWrite(state_.root(), path, std::move(*change)).write().finish();
  cancel(path);
}

Strings DeferredWrites::abandoned() const {
  Strings paths;
  if (deferred_.empty() || !FileLock::try_take(state_.workspace().state.path(editor_lock_name))) return paths;
  for (const auto& debt : deferred_) paths.push_back(debt.first);
  return paths;
}

void DeferredWrites::flush_abandoned() {
  for (const auto& path : abandoned()) flush(path);
}

FileLock DeferredWrites::editor_lock(const StateDirectory& state) {
  return FileLock::wait_for(state.path(editor_lock_name), FileLock::Sharing::shared);
}

}  // namespace fixwright
