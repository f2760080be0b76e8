#include "core/publish/debts.hpp"

#include "core/git/working_file.hpp"
#include "core/state/journal.hpp"

namespace fixwright {
namespace {

constexpr std::string_view lock_name = "editor-lock";

std::string file_for(const std::string& path) {
  return "owed/" + Digest().add(path).hex() + ".json";
}

}  // namespace

Debts::Debts(Project& project) : project_(project) {
  if (!project.has_repository()) return;
  for (const auto& name : list_folder(project.state().path("owed"))) {
    const auto journal = name.ends_with(".json") ? load_journal(project.state(), "owed/" + name) : std::nullopt;
    if (journal && !journal->writes.empty()) debts_[journal->writes[0].path] = journal->writes[0];
  }
}

std::optional<FileChange> Debts::owed(const std::string& path, const FileText& disk) const {
  const auto debt = debts_.find(path);
  const auto fix = debt == debts_.end() ? std::nullopt : debt->second.bind(disk.value_or(Text()));
  if (!fix || disk.has_value() == (fix->action() == Action::create)) return std::nullopt;
  if (disk == project_.files().head_text(path)) return std::nullopt;
  return fix->on_baseline();
}

void Debts::record(const std::string& path, const FileChange& change) {
  const auto& debt = debts_[path] = StoredFix::of(FileFix::of(path, change));
  save_journal(project_.state(), file_for(path), {.writes = {debt}});
}

void Debts::cancel(const std::string& path) {
  if (debts_.erase(path) > 0) project_.state().remove(file_for(path));
}

void Debts::cancel_void() {
  for (const auto& debt : std::map(debts_)) {
    if (!owed(debt.first, read_working_file(project_.root(), debt.first))) cancel(debt.first);
  }
}

void Debts::pay(const std::string& path) {
  if (!debts_.contains(path)) return;
  if (auto change = owed(path, read_working_file(project_.root(), path)))
    PendingWrite(project_.root(), path, std::move(*change)).write().finish();
  cancel(path);
}

void Debts::pay_abandoned() {
  if (debts_.empty() || !FileLock::try_take(project_.state().path(lock_name))) return;
  while (!debts_.empty()) pay(std::string(debts_.begin()->first));
}

FileLock Debts::editor_lock(const StateFolder& state) {
  return FileLock::wait_for(state.path(lock_name), FileLock::Sharing::shared);
}

}  // namespace fixwright
