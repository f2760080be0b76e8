#include "core/git/scratch/shared_copy.hpp"

#include <algorithm>
#include <set>

#include "core/base/clock.hpp"
#include "core/base/digest.hpp"
#include "core/base/error.hpp"
#include "core/git/scratch/cache_slots.hpp"
#include "core/system/copy_file.hpp"
#include "core/system/open_directory.hpp"

namespace fixwright {
namespace {

void fail_if_stopped(const std::stop_token& stop) {
  if (stop.stop_requested()) fail("cancelled while copying the shared directories.");
}

FileLock lock_for_update(const std::string& path, const std::stop_token& stop) {
  constexpr int interval_ms = 20;
  for (;; sleep_ms(interval_ms)) {
    if (auto lock = FileLock::try_take(path)) return std::move(*lock);
    fail_if_stopped(stop);
  }
}

/// Brings the copy of one shared directory up to date.
class CopyUpdate {
public:
  /// `last_update` describes a file that was written when the last complete update began.
  CopyUpdate(std::string label, const FileInfo& last_update, const ShowActivity& show, std::stop_token stop)
      : label_(std::move(label)), last_update_(last_update), show_(show), stop_(std::move(stop)) {}

  void update_directory(const std::string& from, const std::string& to, const FileInfo& original, const FileInfo& copy,
                        bool may_hold_caches) {
    fail_if_stopped(stop_);
    if (copy.kind != FileKind::directory) {
      remove_path(to);
      make_directories(to);
    }
    const OpenDirectory source(from);
    const OpenDirectory target(to);
    auto entries = source.entries();
    if (may_hold_caches) std::erase_if(entries, [](const auto& entry) { return is_tool_cache(entry.name); });
    // Commands never see the copy's directories, so only the user can have removed an entry.
    const bool has_same_names = copy.kind == FileKind::directory && is_unchanged(original, copy);
    if (!has_same_names) remove_others(target, to, entries);
    const auto changes_before = changes_;
    for (const auto& entry : entries)
      update_entry(from, to, entry.name, source.info(entry.name), target.info(entry.name));
    if (has_same_names && changes_ == changes_before) return;
    set_modified(to, original.modified_ns);
    has_changed_ = true;
  }

  bool has_changed() const { return has_changed_; }

  /// Replaces the last report of progress, which would otherwise stay on display while a command runs.
  void report_end() const {
    if (next_report_ > 0 && show_) show_(fmt::format("copied {} ({} MiB)", label_, copied_bytes_ >> 20U));
  }

private:
  /// Some package managers give every file the same modification time, so the inode's change time counts too. That of
  /// the copy is of use only until a checkout links to it.
  bool is_unchanged(const FileInfo& original, const FileInfo& copy) const {
    const auto copied_ns = last_update_.kind == FileKind::missing ? copy.changed_ns : last_update_.modified_ns;
    return original.modified_ns == copy.modified_ns && original.changed_ns < copied_ns;
  }

  static void remove_others(const OpenDirectory& target, const std::string& to,
                            const std::vector<OpenDirectory::Entry>& kept) {
    for (const auto& entry : target.entries()) {
      if (!std::ranges::binary_search(kept, entry.name, {}, &OpenDirectory::Entry::name))
        remove_path(join_path(to, entry.name));
    }
  }

  void update_entry(const std::string& from_directory, const std::string& to_directory, const std::string& name,
                    const FileInfo& original, const FileInfo& copy) {
    const bool is_equal_file = original.kind == FileKind::regular && copy.kind == FileKind::regular &&
                               original.size == copy.size && (original.permissions & 0777U) == copy.permissions &&
                               is_unchanged(original, copy);
    if (is_equal_file) return;
    const auto from = join_path(from_directory, name);
    const auto to = join_path(to_directory, name);
    if (original.kind == FileKind::directory) {
      update_directory(from, to, original, copy, name == "node_modules");
    } else if (original.kind == FileKind::regular) {
      copy_regular_file(from, to, original);
      note_copied(original.size);
    } else if (original.kind != FileKind::link) {
      remove_path(to);  // A socket or a pipe belongs to a process of the user's.
    } else if (const auto target = read_link(from); copy.kind != FileKind::link || read_link(to) != target) {
      remove_path(to);
      make_link(target, to);
      ++changes_;
    }
  }

  void note_copied(std::uint64_t size) {
    constexpr double seconds_between_reports = 0.5;
    fail_if_stopped(stop_);
    ++changes_;
    copied_bytes_ += size;
    if (steady_seconds() < next_report_) return;
    next_report_ = steady_seconds() + seconds_between_reports;
    if (!show_) return;
    const auto amount = changes_ > 1 ? fmt::format(" ({} files, {} MiB so far)", changes_, copied_bytes_ >> 20U) : "";
    show_(fmt::format("copying {}{}", label_, amount));
  }

  std::string label_;
  FileInfo last_update_;
  const ShowActivity& show_;
  std::stop_token stop_;
  bool has_changed_ = false;
  std::size_t changes_ = 0;
  std::uint64_t copied_bytes_ = 0;
  double next_report_ = 0;
};

/// `record` holds the copy in `files`, its version, and the marker of its last update.
void update_copy(const std::string& from, const std::string& record, const std::string& label, const ShowActivity& show,
                 const std::stop_token& stop) {
  const auto files = record + "/files";
  try {
    const bool was_interrupted = exists(record + "/started");
    write_file(record + "/started", "");
    CopyUpdate update(label, file_info(record + "/updated"), show, stop);
    update.update_directory(from, files, file_info(from), file_info(files), true);
    update.report_end();
    if (update.has_changed() || was_interrupted) write_file(record + "/version", std::to_string(now_ns()));
    rename_file(record + "/started", record + "/updated");
  } catch (const Error& error) {
    if (stop.stop_requested()) throw;
    remove_path(record);  // A copy that has filled the disk must not keep it full.
    fail(
        "{} could not be copied for the scratch checkouts: {}. Point XDG_CACHE_HOME at a disk with room for it, or "
        "leave {} out of `share`.",
        label, error.what(), label.starts_with('/') ? ".venv" : "it");
  }
}

}  // namespace

bool is_tool_cache(std::string_view name) {
  return name == ".cache" || name == ".vite";
}

std::string SharedCopy::slot() const {
  return use_cache_slot(real_, "shared");
}

std::string SharedCopy::directory_of(const std::string& path) const {
  return fmt::format("{}/{}/files", slot(), Digest().add(path).hex());
}

std::string SharedCopy::version_of(const std::string& path) const {
  return read_file(parent_of(directory_of(path)) + "/version").value_or("");
}

FileLock SharedCopy::lock_for_reading() const {
  return FileLock::wait_for(slot() + ".lock", FileLock::Sharing::shared);
}

void SharedCopy::update(const Strings& shared, const ShowActivity& show, const std::stop_token& stop) const {
  if (shared.empty()) return;
  const auto directory = slot();
  const auto lock = lock_for_update(directory + ".lock", stop);
  std::set<std::string> records;
  for (const auto& path : shared) {
    const auto from = real_path(join_path(real_.root(), path));
    if (file_info(from).kind != FileKind::directory) continue;
    // A copy of a directory that contains the cache would contain itself.
    if (path_below(from, directory))
      fail("{} cannot be shared, because it contains {}. Remove it from `share` in fixwright.toml.", path, directory);
    const auto record = parent_of(directory_of(path));
    update_copy(from, record, path, show, stop);
    records.insert(record);
  }
  for (const auto& name : list_directory(directory)) {
    if (!records.contains(join_path(directory, name))) remove_path(join_path(directory, name));
  }
}

}  // namespace fixwright
